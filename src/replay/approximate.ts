import { canonicalJson, jsonEquals } from "../base/json/json.ts";
import type { Rank } from "../base/rank.ts";
import { compareRanks } from "../base/rank.ts";
import { plainName, QUERIES } from "../mcp/tools/vocabulary.ts";
import type { Reason } from "../mcp/wire/outcome.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { isReworded, type Pair, reword } from "./rewording.ts";
import { clientMismatch } from "./same-history.ts";
import { countBelow } from "./timeline.ts";
import { conflict, isAbout, spokenText, touches } from "./touch.ts";
import type { Candidates } from "./world.ts";

/** Histories that differ in more writes than this are not compared. */
const MAX_DIFFERING = 2000;
/** Calls of unknown tools only rank the answers to another, and this many are enough for that. */
const MAX_REPEATS = 64;
const MAX_TAKES = 256;
/** Of one take's recordings, those this near to the live take's place in it are tried. */
const REACH = 16;

interface Scored {
  choice: Choice & { recording: Recording };
  rank: Rank;
}

/** The nearest answer about the same target that shows no write this take has not made, and hides none that it has. */
export function approximate(
  history: History,
  call: Call,
  client: Client,
  candidates: readonly Candidates[],
): Choice | undefined {
  let best: (Scored & { among: Candidates }) | undefined;
  for (const among of candidates.slice(0, MAX_TAKES)) {
    const { take, native, ids } = among;
    if (best && !native) break;
    const { timeline } = history.cursor(take);
    const place =
      history.writes.length === 0 ? 0 : (timeline.at(history.writes.length - 1)?.id ?? Number.POSITIVE_INFINITY);
    const middle = countBelow(ids.length, (index) => ids[index], place);
    const near = new Set([...ids.slice(Math.max(0, middle - REACH), middle + REACH), ...ids.slice(0, 1)]);
    for (const id of near) {
      const recording = history.world.recording(id);
      const scored = recording && score(history, call, client, recording, native);
      if (scored && (!best || compareRanks(scored.rank, best.rank) < 0)) best = { ...scored, among };
    }
  }
  return best && (call.effect === "read" ? inTurn(history, call, client, best.choice, best.among) : best.choice);
}

/** A read that was repeated between two writes gets its answers in order here too, or polling would never end. */
function inTurn(
  history: History,
  call: Call,
  client: Client,
  nearest: Scored["choice"],
  { take, native, ids }: Candidates,
): Choice {
  const { id: first, call: recorded } = nearest.recording;
  const { timeline } = history.cursor(take);
  const writesBefore = timeline.countBefore(first, Number.POSITIVE_INFINITY) ?? 0;
  const below = (id: number): number => countBelow(ids.length, (index) => ids[index], id);
  const [start, end] = [below(first), below(timeline.at(writesBefore)?.id ?? Number.POSITIVE_INFINITY)];
  if (end - start <= 1) return nearest;
  const queued = (choice: Choice): Choice => ({ ...choice, note: { ...choice.note, queued: true } });
  const last = history.lastServed(call);
  const turn = below(last + 1);
  if (turn <= start || turn > end) return queued(nearest);
  for (const id of [...ids.slice(turn, Math.min(end, turn + REACH)), last]) {
    const recording = history.world.recording(id);
    const scored = recording?.call.normalKey === recorded.normalKey && score(history, call, client, recording, native);
    if (scored) return queued(scored.choice);
  }
  return queued(nearest);
}

function score(
  history: History,
  call: Call,
  client: Client,
  recording: Recording,
  native: boolean,
): Scored | undefined {
  const mismatch = clientMismatch(history.world, recording, client);
  const cursor = history.cursor(recording.take);
  const count = cursor.timeline.countBefore(recording.id, history.writes.length + MAX_DIFFERING);
  if (!mismatch || count === undefined) return undefined;
  const common = Math.min(cursor.common, count);
  // Unknown tools repeat freely, so however many such calls the take has made, they hide nothing from another.
  const counts = (write: Call): boolean => call.effect !== "unknown" || write.effect !== "unknown";
  if (history.writes.length - common > MAX_DIFFERING && call.effect !== "unknown") return undefined;
  const recorded = cursor.timeline.slice(common, count).map((write) => write.call);
  const made = history.recentWrites(common, call.effect === "unknown" ? MAX_REPEATS : MAX_DIFFERING);
  const { pairs, unmade, unrecorded } = align(recorded, made);

  const spoken = spokenText(recording.body).toLowerCase();
  const touching = (write: Call): boolean => counts(write) && touches(write, call, spoken);
  if (unmade.some(touching) || unrecorded.some(touching)) return undefined;
  const relevant = pairs.filter((pair) => touching(pair.recorded) || touching(pair.made));
  if (
    relevant.some(
      (pair, index) => !pair.inOrder && relevant.some((other, at) => at !== index && isSwapped(pair, other)),
    )
  )
    return undefined;

  if (relevant.some((pair) => isReworded(pair) && !isAbout(pair.recorded, call, spoken))) return undefined;

  const own: Pair = { recorded: recording.call, made: call };
  const reworded = isReworded(own) || relevant.some(isReworded);
  const result = reworded ? reword(recording.body ?? null, call, relevant, own) : undefined;
  if (reworded && (result === undefined || (recording.failed && isReworded(own)))) return undefined;

  const differing = unmade.length + unrecorded.length;
  const reasons: Reason[] = native ? [] : ["world"];
  if (differing > 0 || pairs.some((pair) => !pair.inOrder)) reasons.push("history");
  if (reworded) reasons.push("free-text");
  else if (recording.call.normalKey !== call.normalKey) reasons.push(differenceOf(recording.call, call));
  if (history.tainted) reasons.push("after-approximate");
  if (reasons.length === 0) reasons.push("overlap");
  const changed = result !== undefined && !recording.answer?.isError && !jsonEquals(result, recording.body);
  return {
    choice: { served: "approximate", recording, result: changed ? result : undefined, note: { reasons } },
    rank: [
      differing,
      unmade.length,
      Number(recording.call.normalKey !== call.normalKey),
      Number(recording.failed),
      ...mismatch,
    ],
  };
}

interface AlignedPair extends Pair {
  recordedAt: number;
  madeAt: number;
  inOrder: boolean;
}

function isSwapped(a: AlignedPair, b: AlignedPair): boolean {
  return a.recordedAt < b.recordedAt !== a.madeAt < b.madeAt && conflict(a.recorded, b.recorded);
}

/** Pairs the nth write to each target in one history with the nth in the other. */
function align(
  recorded: readonly Call[],
  made: readonly Call[],
): { pairs: AlignedPair[]; unmade: Call[]; unrecorded: Call[] } {
  const waiting = new Map<string, number[]>();
  for (const [index, write] of [...recorded.entries()].reverse()) {
    if (!waiting.get(write.targetKey)?.push(index)) waiting.set(write.targetKey, [index]);
  }
  const pairs: AlignedPair[] = [];
  const unrecorded: Call[] = [];
  let latest = -1;
  for (const [madeAt, write] of made.entries()) {
    const recordedAt = waiting.get(write.targetKey)?.pop() ?? -1;
    const twin = recorded[recordedAt];
    if (twin) pairs.push({ recorded: twin, made: write, recordedAt, madeAt, inOrder: recordedAt > latest });
    else unrecorded.push(write);
    latest = Math.max(latest, recordedAt);
  }
  return { pairs, unmade: [...waiting.values()].flat().flatMap((index) => recorded[index] ?? []), unrecorded };
}

function differenceOf(recorded: Call, asked: Call): Reason {
  if (canonicalJson(recorded.normal) === canonicalJson(asked.normal)) return "reply";
  const reworded = Object.keys(asked.normal).some(
    (name) => QUERIES.has(plainName(name)) && !jsonEquals(asked.normal[name], recorded.normal[name]),
  );
  return reworded ? "query" : "option";
}
