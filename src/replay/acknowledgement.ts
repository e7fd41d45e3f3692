/** The answer to an assumed write, in the shape of a recorded success of its tool. */
import { asObject, isObject, type JsonObject, leavesOf, without } from "../base/json/json.ts";
import { framedJson, jsonIn } from "../mcp/tools/result-fields.ts";
import { Swaps } from "../mcp/tools/swaps.ts";
import { textOf } from "../mcp/wire/protocol.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import type { Call } from "./call.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { freshId } from "./shaping/fresh-id.ts";
import { idsOf, mapRecord, recordIn } from "./shaping/records.ts";
import { restate } from "./shaping/restate.ts";
import { existedAtStart, sightingsOf } from "./sightings.ts";
import { successesOf } from "./successes.ts";
import { maySet, ThingState } from "./thing-state.ts";
import { addsThing, idsShownBy, namesNew, type Written } from "./written.ts";

/** Of the ids in one answer, this many are made anew. */
const MAX_IDS = 16;
/** How many turns further the ids of a batch's next item lie. */
const ITEM_STEP = 100;

/** Undefined if no recorded success can be made to speak of this call. */
export function acknowledgement(history: History, call: Call): JsonObject | undefined {
  const [example] = successesOf(history.world, call);
  if (!example) return undefined;
  const [subject, theirs] = [call.subjects[0], example.call.subjects[0]];
  const isSameSubject = subject?.value === theirs?.value;
  const isNew = !subject || addsThing(example) || namesNew(call, subject);
  // A long text, such as a diff, tells of the recorded thing in ways that no swap mends.
  const isMendable = addsThing(example) || (!subject && idsShownBy(example).length > 0);
  if (!isMendable && tellsMoreThanAsked(example)) return undefined;

  const result = restated(
    example,
    example.call,
    call,
    isNew || !isSameSubject ? freshIdsFor(history, call, example) : () => new Swaps(),
  );
  if (!subject || !theirs || subject.by === "path" || namesNew(call, subject) || !recordIn(example.body, theirs.value))
    return result;
  const thing = new ThingState(history, call.ask.server, subject);
  const { unmade } = thing.against(example);
  const pending: Written = { call, connection: undefined, body: undefined };
  return mapRecord(result, subject.value, (like) => {
    const kept = (key: string): boolean =>
      idsOf({ [key]: like[key] }).includes(subject.value) ||
      (isSameSubject && !maySet(history.world, unmade, key)) ||
      isEnvelope(like, key);
    return thing.record(like, kept, pending) ?? thing.record(like, kept) ?? like;
  });
}

/** Whether a write's answer has a line of prose, after its first, that is more than a label for one of its arguments. */
function tellsMoreThanAsked({ body, call }: Recording): boolean {
  const text = textOf(body).trim();
  if (jsonIn(text) !== undefined || framedJson(text)) return false;
  const given = new Set([...leavesOf(call.arguments)].map(([leaf]) => String(leaf)));
  const lines = text.split(/\n+/).slice(1);
  return lines.some((line) => !given.has(/^[^:]+:\** +(.*)$/.exec(line)?.[1] ?? "\n"));
}

/** A recorded result without what its era and its envelope add. */
export function plainResult({ body }: Recording): JsonObject {
  return without(resultFor("legacy", "tools/call", body), "_meta");
}

/** A recorded answer that followed one write, as it would read after another. */
export function restated(
  recording: Recording,
  recorded: Call,
  asked: Call,
  madeFor: (item: number) => Swaps,
): JsonObject {
  const defaults = Object.entries(asObject(asked.schema.properties)).map(([name, property]) => [
    name,
    asObject(property).default,
  ]);
  return restate(plainResult(recording), {
    recorded: recorded.arguments,
    asked: asked.arguments,
    defaults: Object.fromEntries(defaults),
    madeFor,
  });
}

/** `{ ok: true, id }` says that the call worked, whichever thing it was aimed at. */
function isEnvelope(record: JsonObject, key: string): boolean {
  return !isObject(record[key]) && (Object.keys(record).length <= 3 || /^(?:ok|success|message|result)$/i.test(key));
}

/** The recorded ids stand if this is the recorded write come late, so that later recordings still fit. */
function freshIdsFor({ world, written }: History, call: Call, example: Recording): (item: number) => Swaps {
  const { server } = call.ask;
  const given = new Set(written.flatMap(idsShownBy).map(({ value }) => value));
  const made = idsShownBy(example)
    .slice(0, MAX_IDS)
    .filter(({ value }) => !existedAtStart(world, server, { value, by: "id" }))
    .sort((a, b) => a.value.length - b.value.length);
  const isLate = example.call.targetKey === call.targetKey && !made.some(({ value }) => given.has(value));
  const isTaken = (value: string): boolean =>
    given.has(value) || sightingsOf(world, server, { value, by: "id" }).length > 0;
  return (item) => {
    const swaps = new Swaps();
    for (const { value, name } of isLate && item === 0 ? [] : made) {
      // A URL holds the id, which is shorter and so has been swapped already.
      let to = String(swaps.in(value, name));
      for (let turn = 1; to === value && turn <= given.size + ITEM_STEP; turn++) {
        const fresh = freshId(value, turn + item * ITEM_STEP);
        if (!isTaken(fresh) && !made.some((other) => swaps.in(other.value, other.name) === fresh)) to = fresh;
      }
      swaps.add(value, { to, name, isId: true });
    }
    return swaps;
  };
}
