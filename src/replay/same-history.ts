import type { Rank } from "../base/rank.ts";
import { compareRanks, isIdeal } from "../base/rank.ts";
import type { Reason } from "../mcp/wire/outcome.ts";
import { ERROR } from "../mcp/wire/protocol.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import { type Client, fitOf, sameCapabilities } from "./client.ts";
import { type Quality, worse } from "./cursor.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { countBelow } from "./timeline.ts";
import { spokenText } from "./touch.ts";
import type { Candidates, World } from "./world.ts";

/** How far along a queue of answers to look for one that suits this client. */
const LOOK_AHEAD = 64;
const BEST_FIRST: readonly Quality[] = ["exact", "equivalent", "approximate"];

/** How a client differs from the one that made a recording, as a rank. Each part is 0 or 1. */
export type ClientMismatch = readonly [otherReplies: number, otherEra: number, otherCapabilities: number];

interface Ranked {
  choice: Choice;
  mismatch: ClientMismatch;
  rank: Rank;
}

/** Whether a recording holds an answer of the server's about the request itself, not about its envelope or headers. */
function isServable({ answer, errorCode }: Recording): boolean {
  return answer !== undefined && errorCode !== ERROR.headerMismatch && errorCode !== ERROR.unsupportedVersion;
}

/** Undefined if the recording cannot be played to this client at all. */
export function clientMismatch(world: World, recording: Recording, client: Client): ClientMismatch | undefined {
  const fit = isServable(recording) && fitOf(recording, client);
  if (fit !== "full" && fit !== "approximate") return undefined;
  const alike = sameCapabilities(world.capabilitiesOf(recording), client.capabilities);
  return [Number(fit !== "full"), Number(recording.era !== client.era), Number(!alike)];
}

/** The best answer among those recorded in this world under this very history. */
export function underSameHistory(
  history: History,
  call: Call,
  client: Client,
  candidates: readonly Candidates[],
): Choice | undefined {
  let best: Ranked | undefined;
  for (const { take, native, ids } of candidates) {
    const found = native && take !== 0 ? inTake(history, call, client, take, ids) : undefined;
    if (found && (!best || compareRanks(found.rank, best.rank) < 0)) best = found;
    if (best && isIdeal(best.rank)) break;
  }
  return best?.choice;
}

function inTake(
  history: History,
  call: Call,
  client: Client,
  take: number,
  ids: readonly number[],
): Ranked | undefined {
  const { world } = history;
  const cursor = history.cursor(take);
  const { position, timeline } = cursor;
  const next = call.effect === "read" ? undefined : cursor.next(call);
  const below = (id: number): number => countBelow(ids.length, (index) => ids[index], id);

  // The queue is all that was asked between two writes. If the second is this call, it is the queue's last answer.
  let [start, end] = [0, 0];
  if (position !== undefined) {
    start = below((timeline.at(position - 1)?.id ?? 0) + 1);
    end = below((timeline.at(position)?.id ?? Number.POSITIVE_INFINITY) + (next?.index === position ? 1 : 0));
  }
  const turn = Math.max(start, Math.min(below(history.lastServed(call) + 1), end - 1));
  const order = [...ids.slice(turn, Math.min(end, turn + LOOK_AHEAD))];
  if (next && next.index !== position) order.push(next.write.id);
  order.push(...ids.slice(Math.max(start, turn - LOOK_AHEAD), Math.min(turn, end)).reverse());

  let best: Ranked | undefined;
  for (const id of order) {
    const recording = world.recording(id, call);
    const sameKey = recording?.call.ask.key === call.ask.key;
    if (!recording || !(sameKey || recording.call.normalKey === call.normalKey)) continue;
    // An error that names its tool is that tool's own, whatever `same_as` says.
    const { tool } = recording.call.ask;
    if (tool !== call.ask.tool && recording.failed && spokenText(recording.body).includes(tool)) continue;
    const mismatch = clientMismatch(world, recording, client);
    if (!mismatch) continue;
    const [otherReplies] = mismatch;
    const isNext = id === next?.write.id;
    const reasons: Reason[] = [];
    if (history.tainted) reasons.push("after-approximate");
    if (otherReplies) reasons.push("reply");
    if (timeline.inDoubt(recording)) reasons.push("unanswered");
    let quality = worse(cursor.quality, isNext ? next.quality : "exact");
    if (quality === "approximate" || (!isNext && timeline.overlaps(recording, position ?? 0))) reasons.push("overlap");
    if (!sameKey || recording.era !== client.era) quality = worse(quality, "equivalent");
    if (reasons.length > 0) quality = "approximate";
    // Within a take, an answer's turn counts for more than its quality: only a better suited client jumps the queue.
    const choice: Choice = { served: quality, recording, note: reasons.length > 0 ? { reasons } : {} };
    if (end - start > 1) choice.note.queued = true;
    if (!best || compareRanks(mismatch, best.mismatch) < 0)
      best = { choice, mismatch, rank: [BEST_FIRST.indexOf(quality), ...mismatch] };
    if (isIdeal(mismatch)) break;
  }
  return best;
}
