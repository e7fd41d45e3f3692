import { asObject, jsonEquals } from "../base/json/json.ts";
import { compareRanks, type Rank } from "../base/rank.ts";
import { ERROR, LISTS } from "../mcp/wire/protocol.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import { identityOf } from "./handshake.ts";
import type { History } from "./history.ts";
import { followsChange, followsWrite, mayChange } from "./list-changes.ts";
import type { Recording } from "./recording.ts";
import { clientMismatch } from "./same-history.ts";
import type { Written } from "./written.ts";

const MAX_READ = 64;

/** What a server offers seldom changes, unlike the resources that it holds. */
export function isStanding(method: string): boolean {
  return (
    (LISTS.has(method) && method !== "resources/list") ||
    method === "logging/setLevel" ||
    /^resources\/(?:un)?subscribe$/.test(method)
  );
}

/** An answer to a standing request that was recorded only under other histories, or not at all. */
export function standingAnswer(history: History, call: Call, client: Client): Choice | undefined {
  const { world } = history;
  const usable: { recording: Recording; rank: Rank }[] = [];
  for (const recording of world.recordings(world.withKey(call.ask.key))) {
    const mismatch = clientMismatch(world, recording, client);
    if (mismatch) usable.push({ recording, rank: [Number(!world.isNative(recording.take)), ...mismatch] });
    if (usable.length === MAX_READ) break;
  }
  const [best] = usable.sort((a, b) => compareRanks(a.rank, b.rank));
  if (!best) return unrecordedAnswer(history, call, client);
  const { recording, rank } = best;
  if (!world.isNative(recording.take)) return { served: "approximate", recording, note: { reasons: ["world"] } };
  const steady =
    !history.listsChanged &&
    !followsChange(world, recording) &&
    usable.every((other) => compareRanks(other.rank, rank) !== 0 || jsonEquals(other.recording.body, recording.body));
  const { method, server } = call.ask;
  const counts = (write: Pick<Written, "call">): boolean =>
    write.call.ask.server === server && mayChange(method, write.call);
  if (steady && !history.written.some(counts) && !followsWrite(world, recording, counts))
    return { served: "equivalent", recording, note: {} };
  return {
    served: "approximate",
    recording,
    note: { reasons: [steady && method === "tools/list" ? "session" : "history"] },
  };
}

function unrecordedAnswer({ world }: History, { ask }: Call, client: Client): Choice | undefined {
  const [feature = ""] = ask.method.split("/");
  const offered = identityOf(world, ask.server).capabilities[feature];
  if (offered === undefined) {
    return {
      served: "rejected",
      text: "Method not found",
      code: ERROR.unknownMethod,
      note: { detail: `The server did not declare ${feature}.` },
    };
  }
  const acknowledged =
    feature === "logging" || (ask.method.endsWith("subscribe") && asObject(offered).subscribe === true);
  const served = feature === "logging" ? "equivalent" : "approximate";
  return acknowledged ? { served, result: resultFor(client.era, ask.method, {}), note: {} } : undefined;
}
