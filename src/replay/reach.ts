/** How far a write reaches, once its answer and the things that it is aimed at are taken into account. */
import { isObject, jsonEquals, leavesOf } from "../base/json/json.ts";
import { isIdName } from "../mcp/tools/made-values.ts";
import { isListing, isProse } from "../mcp/tools/meaning.ts";
import { fieldsOf, payloadsOf } from "../mcp/tools/result-fields.ts";
import { adds, changesTo, nounsOf } from "../mcp/tools/subject.ts";
import type { Call } from "./call.ts";
import type { Recording } from "./recording.ts";
import { fieldName } from "./shaping/records.ts";
import { existedAtStart } from "./sightings.ts";
import { conflict, indexOfWhole, selectorWords, spokenText, touches } from "./touch.ts";
import type { World } from "./world.ts";
import { addsThing, aimOf, idsShownBy, namesNew, stores, takesAway, type Written } from "./written.ts";

/** Whether a write may have changed a recorded answer. `spoken` is that answer's text, in lower case. */
export function reaches(write: Written, { call, body }: Pick<Recording, "call" | "body">, spoken: string): boolean {
  const written = write.call;
  const ids = written.effect === "write" ? idsShownBy(write).map(({ value }) => value) : [];
  const isShown = (text: string): boolean => indexOfWhole(spoken, text.trim().toLowerCase()) !== -1;
  // A search may match what the server filled in by itself, such as a status.
  const words = written.effect === "write" ? selectorWords(call) : [];
  const told = words.length > 0 && !hasPath(written) ? spokenText(write.body).toLowerCase() : "";
  if (words.some((word) => word && indexOfWhole(told, word) !== -1)) return true;
  const isNew = addsThing(write);
  if (call.namings.some(({ value }) => ids.includes(value)) || (isNew && ids.slice(0, 1).some(isShown))) return true;
  if (!touches(written, call, spoken)) return false;
  if (written.effect !== "write" || !stores(write) || hasPath(written) || hasPath(call) || words.length > 0)
    return true;
  if (!isNew && written.subjects.length === 0) return true;

  // Two things may share an assignee, a status or a project, and still be two.
  const values = [...leavesOf(written.arguments)].map(([leaf, name]) => [String(leaf), name] as const);
  const texts = values.filter(([value, name]) => isProse(name, value)).map(([value]) => value);
  if ([...written.subjects.map(({ value }) => value), ...(isNew ? texts : [])].some(isShown)) return true;
  const isNamed = (value: string): boolean =>
    values.some(([text]) => indexOfWhole(text.toLowerCase(), value.toLowerCase()) !== -1);
  if (call.subjects.some(({ value }) => isNamed(value))) return true;
  return call.subjects.length > 0
    ? isListing(call.ask.tool) && !isScopedApart(written, call)
    : !listsOtherKind(written, call, body);
}

/** Whether a thing that is read by its id only refers to what a write was aimed at, as a user does to an order. */
export function isOnlyMentioned(
  world: World,
  write: Written,
  { call }: Pick<Recording, "call">,
  spoken: string,
): boolean {
  const written = write.call;
  const isLookup = call.effect === "read" && call.subjects.length === 1 && !isListing(call.ask.tool) && !hasPath(call);
  if (!isLookup || written.subjects.length === 0 || !written.isLasting || hasPath(written)) return false;
  if (
    aimOf(
      written,
      call.subjects.map(({ value }) => value),
    ) ||
    written.subjects.some((naming) => takesAway(written, naming) || namesNew(written, naming))
  )
    return false;
  const isNewAndShown = ({ value }: { value: string }): boolean =>
    indexOfWhole(spoken, value.toLowerCase()) !== -1 && !existedAtStart(world, call.ask.server, { value, by: "id" });
  return !adds(written.ask.tool) || !idsShownBy(write).slice(0, 1).some(isNewAndShown);
}

/** Whether a list that a write does not seem to touch may still have gained or lost an item by it. */
export function mayHaveShifted({ call: written }: Written, { call, body }: Pick<Recording, "call" | "body">): boolean {
  if (!isListing(call.ask.tool) || hasPath(call) || selectorWords(call).length > 0) return false;
  return !isScopedApart(written, call) && !listsOtherKind(written, call, body);
}

/** Whether the order of two writes decides the outcome. It does not if they set different fields of one thing. */
export function clash(a: Call, b: Call): boolean {
  if (!conflict(a, b)) return false;
  const [first, second] = [a, b].map((call) => {
    const [subject] = call.subjects;
    const fields = subject && subject.by !== "path" ? changesTo(subject) : {};
    // What both give alike, such as their project, only says where they work.
    const own = Object.keys(fields).filter(
      (name) => !(name in a.arguments && jsonEquals(a.arguments[name], b.arguments[name])),
    );
    return adds(call.ask.tool) && subject && !namesNew(call, subject) ? nounsOf(call.ask.tool).slice(-1) : own;
  });
  const shared = first?.some((name) => second?.map(fieldName).includes(fieldName(name)));
  return !first?.length || !second?.length || shared === true;
}

function hasPath({ namings }: Call): boolean {
  return namings.some(({ by }) => by === "path");
}

/** The comments of one issue, and a comment on another. */
function isScopedApart(written: Call, call: Call): boolean {
  return call.subjects.some(({ name, value }) =>
    written.subjects.some((other) => other.name === name && other.value !== value),
  );
}

/** The users, and a write to an issue: records that have none of its fields, no word of it, and nothing that counts. */
function listsOtherKind(written: Call, call: Call, body: Recording["body"]): boolean {
  const [theirs, mine] = [nounsOf(written.ask.tool), nounsOf(call.ask.tool)];
  if (call.effect !== "read" || !isListing(call.ask.tool) || theirs.length === 0 || mine.length === 0) return false;
  const fields = fieldsOf(body);
  const isRecords = payloadsOf(body).some((payload) =>
    [payload, ...Object.values(payload ?? {})].some((list) => Array.isArray(list) && isObject(list[0])),
  );
  const names = [...theirs, ...Object.keys(written.arguments).filter((name) => !isIdName(name))].map(fieldName);
  const isRelated = ({ path, name, value }: (typeof fields)[number]): boolean =>
    (typeof value === "number" && !isIdName(name)) || names.some((word) => fieldName(path).includes(word));
  return isRecords && !theirs.some((noun) => mine.includes(noun)) && !fields.some(isRelated);
}
