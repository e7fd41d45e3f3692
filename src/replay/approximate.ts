import { canonicalJson, jsonEquals } from "../base/json/json.ts";
import { compareRanks, type Rank } from "../base/rank.ts";
import { Binding } from "../mcp/tools/binding.ts";
import { adds } from "../mcp/tools/subject.ts";
import { plainName, QUERIES } from "../mcp/tools/vocabulary.ts";
import type { Reason } from "../mcp/wire/outcome.ts";
import { type AlignedPair, align } from "./align.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import { doubtsAbout } from "./doubts.ts";
import type { History } from "./history.ts";
import { clash, isOnlyMentioned, mayHaveShifted, reaches } from "./reach.ts";
import type { Recording } from "./recording.ts";
import { isReworded, type Pair, reword } from "./rewording.ts";
import { clientMismatch, inOwnValues } from "./same-history.ts";
import { countBelow } from "./timeline.ts";
import { indexOfWhole, isAbout, spokenText } from "./touch.ts";
import { variationOf } from "./variation.ts";
import type { Candidates } from "./world.ts";
import { idsShownBy, madeIn, stores, type Written } from "./written.ts";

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
  if (!best || call.effect !== "read") return best?.choice;
  const choice = inTurn(history, call, client, best.choice, best.among);
  const { recording, note } = choice;
  const doubts =
    recording && note.untouched
      ? doubtsAbout(history, recording, client, variationOf(history.world, call, candidates))
      : [];
  return doubts.length > 0
    ? { ...choice, note: { ...note, untouched: undefined, reasons: [...(note.reasons ?? []), ...doubts] } }
    : choice;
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
  const recorded = cursor.timeline.slice(common, count);
  const made = history.recentWrites(common, call.effect === "unknown" ? MAX_REPEATS : MAX_DIFFERING);
  if (cursor.translate(call) !== call) return undefined;
  const { pairs, unmade, unrecorded } = align(recorded, made);

  const spoken = spokenText(recording.body).toLowerCase();
  const subject = { call, body: recording.body };
  const touching = (write: Written): boolean => counts(write.call) && reaches(write, subject, spoken);
  const touched = [...unmade, ...unrecorded].filter(touching);
  // Where writes are assumed, an agent that asks for a thing by its id gets it, unless it is what a write was about.
  const isMentioned = (write: Written): boolean => isOnlyMentioned(history.world, write, subject, spoken);
  if (touched.length > 0 && !(history.world.rules.assumeWrites && touched.every(isMentioned))) return undefined;
  const relevant = pairs.filter(({ writes }) => writes.some(touching));
  const isSwapped = (a: AlignedPair, b: AlignedPair): boolean =>
    a.recordedAt < b.recordedAt !== a.madeAt < b.madeAt && clash(a.recorded, b.recorded);
  if (relevant.some((pair) => !pair.inOrder && relevant.some((other) => other !== pair && isSwapped(pair, other))))
    return undefined;
  if (relevant.some((pair) => isReworded(pair) && !isAbout(pair.recorded, call, spoken) && !showsMade(pair, call)))
    return undefined;
  const own: Pair = { recorded: recording.call, made: call };
  if ([...relevant, ...(call.effect === "write" ? [own] : [])].some((pair) => setsOtherFields(pair, spoken)))
    return undefined;

  const reworded = isReworded(own) || relevant.some(isReworded);
  const result = reworded ? reword(recording.body ?? null, call, relevant, own) : undefined;
  if (reworded && (result === undefined || (recording.failed && isReworded(own)))) return undefined;

  const differing = [...unmade, ...unrecorded];
  const isSameCall = recording.call.normalKey === call.normalKey;
  const reasons: Reason[] = native ? [] : ["world"];
  if (differing.length > 0 || pairs.some((pair) => !pair.inOrder)) reasons.push("history");
  if (reworded) reasons.push("free-text");
  else if (!isSameCall) reasons.push(differenceOf(recording.call, call));
  if (history.tainted) reasons.push("after-approximate");
  if (reasons.length === 0) reasons.push("overlap");
  const isUntouched =
    call.effect === "read" &&
    reasons.every((reason) => reason === "history" || reason === "after-approximate") &&
    touched.length + mismatch[0] === 0 &&
    relevant.every((pair) => pair.recorded.normalKey === pair.made.normalKey) &&
    differing.every((write) => write.call.effect === "write" && stores(write) && !mayHaveShifted(write, subject)) &&
    !cursor.timeline.inDoubt(recording) &&
    !cursor.timeline.overlaps(recording, count);
  const changed = result !== undefined && !recording.answer?.isError && !jsonEquals(result, recording.body);
  const note = { reasons, ...(isUntouched && { untouched: true as const }) };
  const binding = new Binding();
  for (const {
    writes: [before, now],
  } of relevant)
    binding.learn(madeIn(now, before, false), before.body);
  const choice = { served: "approximate" as const, recording, result: changed ? result : undefined, note };
  return {
    choice: {
      ...[cursor.binding, binding].reduce<Choice>((shown, values) => inOwnValues(shown, values), choice),
      recording,
    },
    rank: [touched.length, differing.length, unmade.length, Number(!isSameCall), Number(recording.failed), ...mismatch],
  };
}

/** Whether a call asks for the thing that a write made. */
function showsMade({ writes }: AlignedPair, { namings }: Call): boolean {
  return idsShownBy(writes[0]).some(({ value }) => namings.some((naming) => naming.value === value));
}

/** Whether one write of a pair spells out a default or an empty value, and the answer shows a field of that name. */
function setsOtherFields({ recorded, made }: Pair, spoken: string): boolean {
  const names = Object.keys({ ...recorded.arguments, ...made.arguments });
  const isFree = (name: string): boolean => recorded.target.free.has(name) || made.target.free.has(name);
  const lone = names.filter((name) => name in recorded.arguments !== name in made.arguments && !isFree(name));
  return !adds(made.ask.tool) && lone.some((name) => indexOfWhole(spoken, name.toLowerCase()) !== -1);
}

function differenceOf(recorded: Call, asked: Call): Reason {
  if (recorded.keyOrder !== asked.keyOrder && recorded.ask.key === asked.ask.key) return "key-order";
  if (canonicalJson(recorded.normal) === canonicalJson(asked.normal)) {
    return jsonEquals(recorded.ask.params.inputResponses, asked.ask.params.inputResponses) ? "defaults" : "reply";
  }
  const reworded = Object.keys(asked.normal).some(
    (name) => QUERIES.has(plainName(name)) && !jsonEquals(asked.normal[name], recorded.normal[name]),
  );
  return reworded ? "query" : "option";
}
