import { isCall } from "../mcp/wire/protocol.ts";
import type { CassetteReader } from "./cassette-reader.ts";
import type { Take } from "./records.ts";

const RUN_LENGTH = 3;
const MAX_GAP_MS = 120_000;

/** A warning if the newest takes look like one agent's run cut into pieces: unnamed, close together, a call each. */
export function processPerCallHint(cassette: CassetteReader): string | undefined {
  const newest = cassette.findTakes({ newestFirst: true, limit: 50 });
  let run = 0;
  for (const [index, take] of newest.entries()) {
    const calls = /^take-\d+$/.test(take.name) && !take.taskId ? countCalls(cassette, take) : 2;
    if (calls > 1 || (newest[index - 1] ?? take).startedAt - take.startedAt > MAX_GAP_MS) break;
    run += calls;
  }
  if (run < RUN_LENGTH) return undefined;
  return `The last ${run} calls each have a take of their own, as if the client starts a process per call. Give record or replay --take NAME to keep them in one take.`;
}

/** Counts no further than 2. */
function countCalls(cassette: CassetteReader, take: Take): number {
  let calls = 0;
  for (const { method } of cassette.exchanges(take)) if (isCall(method) && ++calls === 2) break;
  return calls;
}
