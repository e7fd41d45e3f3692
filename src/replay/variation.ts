/**
 * What a world shows about a request that got several answers between two writes. If only time passed in between, it
 * was polling. If other calls did, they may have moved the server on, and then an answer holds only after those calls.
 */

import { canonicalJson, leavesOf, stringifyJson } from "../base/json/json.ts";
import { Memo } from "../base/memo.ts";
import { isOriginal } from "../cassette/origin.ts";
import { fieldsOf, isTime, isUnder, payloadsOf } from "../mcp/tools/result-fields.ts";
import { wordsOf } from "../mcp/tools/vocabulary.ts";
import type { Call } from "./call.ts";
import type { Client } from "./client.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { countBelow } from "./timeline.ts";
import { spokenText } from "./touch.ts";
import type { Candidates, World } from "./world.ts";

export interface Variation {
  /** The reads that came between two of its answers, or that led up to them. */
  drivers: ReadonlySet<string>;
  /** It was asked again after those, so how often it is asked counts too. */
  isInterleaved: boolean;
  /** It changed from one connection to the next. */
  isPerConnection: boolean;
}

/** How many takes, and how many calls in one, are examined. */
const MAX_TAKES = 8;
const MAX_CALLS = 64;

const variations = new WeakMap<World, Memo<string, Variation>>();
const failures = new WeakMap<World, Map<string, boolean>>();

/** Undefined where there is nothing to examine, as for most requests. */
export function variationOf(world: World, call: Call, candidates: readonly Candidates[]): Variation | undefined {
  if (call.effect !== "read" || !call.ask.tool) return undefined;
  if (candidates.length <= 1 && (candidates[0]?.ids.length ?? 0) <= 1 && !movesOn(call)) return undefined;
  const memo = variations.get(world) ?? new Memo<string, Variation>(256);
  variations.set(world, memo);
  // A long request is told apart by its first recording, so that the memo keeps no copy of it.
  const { key } = call.ask;
  const label = `${candidates.length} ${candidates[0]?.ids[0]} ${key.length < 256 ? key : key.length}`;
  return memo.get(label, () => examine(world, call, candidates));
}

/** A bare `next_page` says by itself that it follows other calls, however seldom it was recorded. */
function movesOn({ ask, arguments: args }: Call): boolean {
  for (const _ in args) return false;
  return wordsOf(ask.tool).includes("next");
}

function examine(world: World, call: Call, candidates: readonly Candidates[]): Variation {
  const variation = { drivers: new Set<string>(), isInterleaved: movesOn(call), isPerConnection: false };
  // A request that names nothing, such as `next_page`, can only take its target from a call before it.
  const addLead = (first: Recording): void => {
    const before =
      call.namings.length === 0
        ? callsBetween(world, first, movesOn(call) ? 0 : stretchStart(world, first), first.id)
        : [];
    const lead = before.findLast((other) => other.call.effect === "read");
    if (lead && lead.call.ask.tool !== call.ask.tool) variation.drivers.add(lead.call.ask.tool);
  };
  const openers: Recording[] = [];
  for (const { ids } of candidates.filter(({ native }) => native).slice(0, MAX_TAKES)) {
    const asked = ids.slice(0, MAX_CALLS).flatMap((id) => world.recording(id) ?? []);
    const same = asked.filter((recording) => recording.answer && recording.call.normalKey === call.normalKey);
    if (same[0] && stretchStart(world, same[0]) === 0) openers.push(same[0]);
    if (movesOn(call)) for (const recording of same) addLead(recording);
    let first = same[0];
    for (const [index, later] of same.entries()) {
      const earlier = same[index - 1];
      if (!earlier || !first || stretchStart(world, later) > earlier.id) first = later;
      else if (differ(earlier, later)) {
        const between = callsBetween(world, later, earlier.id, later.id);
        // A write that failed in between explains the change, and `failureMattered` sees to that.
        if (between.some((other) => other.call.effect !== "read")) continue;
        for (const other of between) variation.drivers.add(other.call.ask.tool);
        variation.isInterleaved ||= between.length > 0;
        variation.isPerConnection ||= earlier.connection !== later.connection;
        addLead(first);
      }
    }
  }
  if (openers.some((opener) => differ(opener, openers[0] ?? opener))) for (const opener of openers) addLead(opener);
  return variation;
}

/** Whether the live take has made the reads that led up to a recording, and no others of those tools. */
export function followsSameReads(
  { world, reads }: History,
  recording: Recording,
  { drivers, isInterleaved }: Variation,
): boolean {
  if (drivers.size === 0) return true;
  const { tool, server } = recording.call.ask;
  const tools = new Set(isInterleaved ? [...drivers, tool] : drivers);
  const recorded = idsBetween(world, recording, stretchStart(world, recording), recording.id, tools);
  const made = reads?.filter((read) => read.server === server && tools.has(read.tool));
  const keyOf = (id = 0): string | undefined => world.recording(id)?.call.normalKey;
  return (
    made?.length === recorded.length &&
    made.every(({ source }, at) => source === recorded[at] || keyOf(source) === keyOf(recorded[at]))
  );
}

/** What such a read moves may outlast a write, and may end with its connection. So the last of each must match in both. */
export function keepsSamePlace(
  { world, lastReads }: History,
  recording: Recording,
  { drivers }: Variation,
  client: Client,
): boolean {
  return [...drivers].every((tool) => {
    const recorded = world.recording(idsBetween(world, recording, 0, recording.id, new Set([tool])).at(-1) ?? 0);
    const made = lastReads.get(`${recording.call.ask.server}.${tool}`);
    if (!recorded || !made) return !recorded && !made;
    const isSameCall = world.recording(made.source ?? 0)?.call.normalKey === recorded.call.normalKey;
    return isSameCall && (recorded.connection === recording.connection) === (made.connection === client.connection);
  });
}

/** Whether the live take's last read of those tools is the one that came last before a recording. */
export function followsSameLead({ world, reads }: History, recording: Recording, { drivers }: Variation): boolean {
  const recorded = idsBetween(world, recording, stretchStart(world, recording), recording.id, drivers).at(-1) ?? 0;
  const made = reads?.findLast(({ tool }) => drivers.has(tool))?.source ?? 0;
  return world.recording(made)?.call.normalKey === world.recording(recorded)?.call.normalKey;
}

/** Whether the world shows a call of this tool failing, and a request answered otherwise after it than before. */
export function failureMattered(world: World, { ask: { server, tool } }: Call): boolean {
  const known = failures.get(world) ?? new Map<string, boolean>();
  failures.set(world, known);
  const mattered = (failure: Recording): boolean => {
    const timeline = world.timeline(failure.take);
    const end =
      timeline.at(timeline.countBefore(failure.id, Number.POSITIVE_INFINITY) ?? 0)?.id ?? Number.POSITIVE_INFINITY;
    const before = [...callsBetween(world, failure, stretchStart(world, failure), failure.id), failure];
    const after = idsBetween(world, failure, failure.id, end)
      .slice(0, MAX_CALLS)
      .flatMap((id) => world.recording(id) ?? []);
    const last = new Map(before.map((recording) => [recording.call.normalKey, recording]));
    return after.some(
      (later) => later.answer && (differ(last.get(later.call.normalKey) ?? later, later) || countsOn(failure, later)),
    );
  };
  const search = (): boolean => {
    const lanes = world
      .lane(server, "tools/call", tool)
      .filter(({ take, native }) => native && isOriginal(world.take(take)));
    const calls = lanes
      .slice(0, MAX_TAKES)
      .flatMap(({ ids }) => ids.slice(0, MAX_CALLS).flatMap((id) => world.recording(id) ?? []));
    return calls
      .filter(({ answer, failed }) => answer && failed)
      .slice(0, MAX_TAKES)
      .some(mattered);
  };
  const verdict = known.get(`${server}.${tool}`) ?? search();
  known.set(`${server}.${tool}`, verdict);
  return verdict;
}

/** Whether a second refusal, of other arguments too, tells a count that is one on from the first's: "2 tries left". */
function countsOn(first: Recording, second: Recording): boolean {
  if (!second.failed || second.call.ask.tool !== first.call.ask.tool) return false;
  const [before = [], after = []] = [first, second].map(({ body, call }) => {
    const given = new Set([...leavesOf(call.arguments)].flatMap(([leaf]) => String(leaf).match(/\d+/g) ?? []));
    return (spokenText(body).match(/\b\d{1,2}\b/g) ?? []).filter((number) => !given.has(number)).map(Number);
  });
  return before.length === after.length && before.some((number, at) => Math.abs(number - (after[at] ?? 0)) === 1);
}

/** Answers that differ only in a time or in a `volatile` field are one answer. */
function differ(a: Recording, b: Recording): boolean {
  if (a === b || !a.answer || canonicalJson(a.body) === canonicalJson(b.body)) return false;
  const [first, second] = [a, b].map(({ body, call, failed }) => {
    const text = stringifyJson(failed ? body : payloadsOf(body));
    const fields = fieldsOf(body).filter(
      ({ path, value }) => isTime(String(value)) || isUnder(path, call.rule.volatile),
    );
    return fields.reduce((rest, { value }) => rest.replaceAll(String(value), ""), text);
  });
  return first !== second;
}

/** The id of the last write before a recording, or 0. */
function stretchStart(world: World, { take, id }: Recording): number {
  const timeline = world.timeline(take);
  return timeline.at((timeline.countBefore(id, Number.POSITIVE_INFINITY) ?? 0) - 1)?.id ?? 0;
}

/** The ids of the tool calls that a recording's take made to its server between two messages. */
function idsBetween(
  world: World,
  { take, call }: Recording,
  after: number,
  before: number,
  tools?: ReadonlySet<string>,
): number[] {
  const { server } = call.ask;
  const lanes = [...(tools ?? world.toolsCalledIn(server, take))].map(
    (tool) => world.lookup.inLane(server, "tools/call", tool).get(take) ?? [],
  );
  const below = (ids: readonly number[], id: number): number => countBelow(ids.length, (index) => ids[index], id);
  return lanes.flatMap((ids) => ids.slice(below(ids, after + 1), below(ids, before))).sort((a, b) => a - b);
}

function callsBetween(world: World, recording: Recording, after: number, before: number): Recording[] {
  return idsBetween(world, recording, after, before)
    .slice(-MAX_CALLS)
    .flatMap((id) => world.recording(id) ?? []);
}
