/** A read of one thing by its id, after writes that the recordings do not follow. */
import { type JsonObject, mapStrings, stringifyJson } from "../base/json/json.ts";
import { isListing } from "../mcp/tools/meaning.ts";
import { adds, changesTo, type Naming, nounsOf } from "../mcp/tools/subject.ts";
import { Swaps } from "../mcp/tools/swaps.ts";
import { textOf, toolError } from "../mcp/wire/protocol.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import { plainResult, restated } from "./acknowledgement.ts";
import { fitted } from "./assume.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { applyToText } from "./shaping/apply-write.ts";
import { keyFor, mapRecord, recordIn } from "./shaping/records.ts";
import { successesOf } from "./successes.ts";
import { maySet, ThingState, writesBefore } from "./thing-state.ts";
import type { World } from "./world.ts";
import { aimOf, idsShownBy, type Written } from "./written.ts";

const MAX_TRIED = 32;

interface Reading {
  world: World;
  call: Call;
  subject: Naming;
  thing: ThingState;
}

/** Lists and searches get none: which things they would hold is the server's to say. */
export function readBack(history: History, call: Call, client: Client): Choice | undefined {
  const [subject, another] = call.subjects;
  const { server, tool, method } = call.ask;
  if (!subject || another || isListing(tool)) return undefined;
  const thing = new ThingState(history, server, subject);
  if (thing.writes.length === 0) return undefined;
  const reading = { world: history.world, call, subject, thing };
  const result = thing.isRemoved
    ? toolError(`${subject.raw} was not found.`)
    : fitted((thing.origin ? likeItsTwin(reading, thing.origin) : fromItsOwn(reading)) ?? inAnyShape(reading), call);
  const detail = "It follows this take's own writes, which the recordings do not show.";
  const note = { reasons: ["after-assumed" as const], detail };
  return result && { served: "assumed", result: resultFor(client.era, method, result), note };
}

/** From a recording of this very read. */
function fromItsOwn(reading: Reading): JsonObject | undefined {
  const tried = recordingsOf(reading.world, reading.call).map((recording) => ({
    recording,
    ...reading.thing.against(recording),
  }));
  for (const { recording, unmade, extra } of tried.sort((a, b) => a.unmade.length - b.unmade.length)) {
    const result = brought(reading, plainResult(recording), unmade, extra);
    if (result) return result;
  }
  return undefined;
}

/** From the same read of what a recorded write of that tool brought about. */
function likeItsTwin(reading: Reading, origin: Written): JsonObject | undefined {
  const { world, call, subject, thing } = reading;
  const aim = aimOf(origin.call, thing.ids);
  for (const example of successesOf(world, origin.call)) {
    const made = new Swaps();
    let twin: Pick<Naming, "raw" | "value"> | undefined = example.call.subjects.find(({ name }) => name === aim?.name);
    for (const { value, path, name } of idsShownBy(example)) {
      const to = idsShownBy(origin).find((mine) => mine.path === path)?.value ?? value;
      made.add(value, { to, name, isId: true });
      if (to === subject.value) twin = { raw: value, value };
    }
    if (!twin) continue;
    const toTwin = new Swaps();
    toTwin.add(subject.raw, { to: twin.raw });
    for (const recording of recordingsOf(world, call.with(toTwin.in(call.ask.params)))) {
      const ids = [twin.value, ...idsShownBy(example).map(({ value }) => value)];
      const isAfter = writesBefore(world, recording).some((write) => write.call.normalKey === example.call.normalKey);
      const { unmade, extra } = thing.against(recording, ids);
      const answer =
        subject.by === "path"
          ? withText(recording, example.call, origin.call)
          : restated(recording, example.call, origin.call, () => made);
      const result = isAfter && answer && brought(reading, answer, unmade, extra);
      if (result) return result;
    }
  }
  return undefined;
}

/** Only a read that gives a file's whole text can be worked out from another file's. Its size or first line cannot. */
function withText(read: Recording, recorded: Call, made: Call): JsonObject | undefined {
  const text = textOf(read.body);
  const [place] = [...recorded.target.free].find(([, written]) => written === text) ?? [];
  const mine = place === undefined ? undefined : made.target.free.get(place);
  return mine === undefined || text === "" ? undefined : swapText(plainResult(read), mine);
}

function swapText(result: JsonObject, text: string): JsonObject {
  const before = textOf(result);
  const swap = (said: string, key: string): string => (said === before && key !== "type" ? text : said);
  return Object.fromEntries(Object.entries(result).map(([key, part]) => [key, mapStrings(part ?? null, swap)]));
}

/** In the shape of this tool's answer about any thing, or else as the bare record. */
function inAnyShape({ world, call, subject, thing }: Reading): JsonObject | undefined {
  const { value, by, name } = subject;
  if (by === "path" || !(thing.origin || thing.writes.some((write) => recordIn(write.body, value)))) return undefined;
  for (const example of successesOf(world, call)) {
    const theirs = example.call.subjects[0]?.value ?? "";
    const like = recordIn(example.body, theirs) ?? {};
    const idKey = Object.keys(like).find((key) => String(like[key]) === theirs);
    const record = idKey && thing.record(like, () => false);
    if (record) return mapRecord(plainResult(example), theirs, () => ({ ...record, [idKey]: record[idKey] ?? value }));
  }
  // `get_issue` gives the issue, but `get_issue_history` gives something else.
  const noun = nounsOf(call.ask.tool).findLast((word) => !/^(?:detail|info|by|id)$/.test(word)) ?? "";
  const record =
    thing.writes.some((write) => nounsOf(write.call.ask.tool).includes(noun)) && thing.record({}, () => false);
  if (!record) return undefined;
  const shown = recordIn({ structuredContent: record }, value) ? record : { [name]: value, ...record };
  return {
    content: [{ type: "text", text: stringifyJson(shown) }],
    structuredContent: call.definition?.outputSchema && shown,
  };
}

/** An answer about the thing, less the writes that the take has not made, and with those that it has. */
function brought(
  { world, subject, thing }: Reading,
  result: JsonObject,
  unmade: Written[],
  extra: Written[],
): JsonObject | undefined {
  const changes = extra.map((write) => thing.changeBy(write));
  const set = Object.assign(
    {},
    ...changes.flatMap(({ tool, fields, effects }) => (adds(tool) ? [] : [fields, effects])),
  );
  // A new thing has nothing in a field until it is set. An old one had a value, which must be known or replaced.
  const canUndo = (key: string): boolean => thing.origin !== undefined || keyFor(set, key) !== undefined;
  const like = subject.by === "path" ? undefined : recordIn(result, subject.value);
  if (like) {
    const stale = Object.keys(like).filter((key) => maySet(world, unmade, key));
    const record =
      stale.every((key) => canUndo(key) || thing.knows(key)) && thing.record(like, (key) => !stale.includes(key));
    return record ? mapRecord(result, subject.value, () => record) : undefined;
  }
  const undone = unmade.map(({ call }) => {
    const names = Object.keys(Object.assign({}, ...call.subjects.map(changesTo)));
    const isUndone = subject.by !== "path" && !adds(call.ask.tool) && names.every(canUndo);
    return { fields: Object.fromEntries(isUndone ? names.map((name) => [name, null]) : []) };
  });
  let text: string | undefined = textOf(result);
  for (const change of [...undone, ...changes]) text = text === undefined ? undefined : applyToText(text, change);
  return text === undefined ? undefined : swapText(result, text);
}

function recordingsOf(world: World, call: Call): Recording[] {
  const found: Recording[] = [];
  for (const recording of world.recordings(world.withTarget(call).filter(({ native }) => native))) {
    if (!recording.failed && recording.call.normalKey === call.normalKey && found.push(recording) === MAX_TRIED) break;
  }
  return found;
}
