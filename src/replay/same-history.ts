import { jsonEquals } from "../base/json/json.ts";
import { compareRanks, isIdeal, type Rank } from "../base/rank.ts";
import type { Binding } from "../mcp/tools/binding.ts";
import { ERROR } from "../mcp/wire/protocol.ts";
import { isFaithful } from "../mcp/wire/served.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import { type Client, fitOf, sameCapabilities } from "./client.ts";
import { type Quality, worse } from "./cursor.ts";
import { doubtsAbout } from "./doubts.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { countBelow } from "./timeline.ts";
import { spokenText } from "./touch.ts";
import { followsSameLead, type Variation, variationOf } from "./variation.ts";
import type { Candidates, World } from "./world.ts";

/** How far along a queue of answers to look for one that suits this client. */
const LOOK_AHEAD = 64;
const MAX_TAKES = 256;
const BEST_FIRST: readonly Quality[] = ["exact", "equivalent", "approximate"];

/** How a client differs from the one that made a recording, as a rank. Each part is 0 or 1. */
export type ClientMismatch = readonly [otherReplies: number, otherEra: number, otherCapabilities: number];

interface Ranked {
  choice: Choice;
  /** What decides within one take. */
  fit: Rank;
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

/** The best answer among those recorded in this world under this very history. `asked` is the call before translation. */
export function underSameHistory(
  history: History,
  call: Call,
  client: Client,
  candidates: readonly Candidates[],
  asked: Call = call,
): Choice | undefined {
  let best: Ranked | undefined;
  const variation = variationOf(history.world, call, candidates);
  for (const { take, native, ids } of candidates) {
    // In a take that made other values, this request is about another thing.
    const isMeant = native && take !== 0 && history.cursor(take).translate(asked).ask.key === call.ask.key;
    const found = isMeant
      ? inTake(history, call, client, { take, ids, variation, turn: history.lastServed(asked) })
      : undefined;
    if (found && (!best || compareRanks(found.rank, best.rank) < 0)) best = found;
    if (best && isIdeal(best.rank)) break;
  }
  return best?.choice;
}

/** The same search for a call that holds a made value, in the takes that made another in its place. */
export function underOtherValues(history: History, call: Call, client: Client): Choice | undefined {
  const { world } = history;
  if (history.writes.length === 0) return undefined;
  const takes = world.lane(call.ask.server, call.ask.method, call.ask.tool).filter(({ native }) => native);
  for (const { take } of takes.slice(0, MAX_TAKES)) {
    const translated = history.cursor(take).translate(call);
    const related = translated === call ? [] : world.withTarget(translated).filter((found) => found.take === take);
    const choice = underSameHistory(history, translated, client, related, call);
    if (choice && isFaithful(choice.served)) return { ...choice, served: "equivalent" };
  }
  return undefined;
}

interface Queue extends Pick<Candidates, "take" | "ids"> {
  variation: Variation | undefined;
  /** The recording that was served last for this request. */
  turn: number;
}

function inTake(
  history: History,
  call: Call,
  client: Client,
  { take, ids, variation, turn: last }: Queue,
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
  const turn = Math.max(start, Math.min(below(last + 1), end - 1));
  const order = [...ids.slice(turn, Math.min(end, turn + LOOK_AHEAD))];
  if (next && next.index !== position) order.push(next.write.id);
  order.push(...ids.slice(Math.max(start, turn - LOOK_AHEAD), Math.min(turn, end)).reverse());

  let best: Ranked | undefined;
  for (const id of order) {
    const recording = world.recording(id, call);
    const sameKey = recording?.call.isSameAs(call);
    if (!recording || !(sameKey || recording.call.normalKey === call.normalKey)) continue;
    // An error that names its tool is that tool's own, whatever `same_as` says.
    const { tool } = recording.call.ask;
    if (tool !== call.ask.tool && recording.failed && spokenText(recording.body).includes(tool)) continue;
    const mismatch = clientMismatch(world, recording, client);
    if (!mismatch) continue;
    const [otherReplies] = mismatch;
    const isNext = id === next?.write.id;
    const reasons = doubtsAbout(history, recording, client, variation);
    const isLed =
      !variation?.drivers.size || !reasons.includes("after-reads") || followsSameLead(history, recording, variation);
    // An answer is passed over only for a later one that has less against it, so that polling comes to its end.
    const doubt = best && id < (ids[turn] ?? 0) ? Number.POSITIVE_INFINITY : reasons.length + Number(!isLed);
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
    if (call.effect === "read" && String(reasons) === "after-approximate") choice.note.untouched = true;
    const fit = [...mismatch, doubt];
    if (!best || compareRanks(fit, best.fit) < 0)
      best = { choice, fit, rank: [BEST_FIRST.indexOf(quality), ...mismatch] };
    if (isIdeal(fit)) break;
  }
  return best && !cursor.binding.isEmpty ? { ...best, choice: inOwnValues(best.choice, cursor.binding) } : best;
}

/** A choice that shows the made values which the live take was given, where its recording has others. */
export function inOwnValues(choice: Choice, binding: Binding): Choice {
  const { recording, served } = choice;
  const body = choice.result ?? recording?.body ?? null;
  const result = binding.backward(body);
  if (jsonEquals(result, body)) return choice;
  // Only a result can be reworded.
  if (recording?.answer?.isError) return { ...choice, served: "approximate", note: { reasons: ["history"] } };
  return { ...choice, result, served: served === "exact" ? "equivalent" : served };
}
