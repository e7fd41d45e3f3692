/** Whether the value of a change is as a checkpoint's pattern says, and if not, what differs. */

import { asObject, isNumber, isObject, type Json, jsonEquals, stringifyJson } from "../../base/json/json.ts";
import { assign } from "./assignment.ts";
import { conditionsOf, factsIn, fairlyEqual, type MadeTest, sameWording } from "./conditions.ts";
import { describePattern } from "./describe-pattern.ts";
import { editOf, type Item } from "./edit-items.ts";
import { digestOf, hunksOf, indentOf, tidyText } from "./lines.ts";
import { aroundDifference, listed, quoted } from "./quoting.ts";
import { plainConditions, tight } from "./text-conditions.ts";
import { type ChangeMatcher, type ItemsPattern, patternOf } from "./value-pattern.ts";

export interface Difference {
  /** A clause, such as `status had to be "paid", but was "void"`. */
  text: string;
  /** A regex gave up, so the value may be right after all. */
  unsure?: boolean;
}

export interface Place {
  /** The dotted path of the field, or "" for the whole value. */
  path: string;
  /** What stood here before the change. */
  before: Json | undefined;
  made: MadeTest;
  /** Whether a field at the top may differ from `before` without being named. */
  isFree(field: string): boolean;
  /** What other parts of the task say about the same text, which an edit may answer to as well. */
  alsoNamed?: readonly Json[];
}

/** Empty if the value fits. */
export function differences(written: Json, value: Json | undefined, place: Place): Difference[] {
  const pattern = patternOf(written);
  if (pattern.form === "matcher") return byMatcher(pattern.matcher, value, place);
  if (pattern.form === "fields" && isObject(value)) return byFields(pattern.fields, value, place);
  if (Array.isArray(written) && Array.isArray(value) && written.length === value.length) {
    return written.flatMap((item, index) => differences(item, value[index], inside(place, `[${index}]`, undefined)));
  }
  return pattern.form === "value" && isSame(written, value, place)
    ? []
    : [unlike(describePattern(written), value, place)];
}

function inside(place: Place, step: string, before: Json | undefined): Place {
  const path = place.path === "" || step.startsWith("[") ? place.path + step : `${place.path}.${step}`;
  return { path, before, made: place.made, isFree: () => false };
}

function nameOf({ path }: Place): string {
  return (
    path
      .replace(/\[\d+\]/g, "")
      .split(".")
      .at(-1) ?? ""
  );
}

function isSame(wanted: Json, value: Json | undefined, place: Place): boolean {
  if (wanted === null || value === null || value === undefined) return wanted === (value ?? null);
  if (typeof wanted === "string" && typeof value === "string" && tidyText(wanted) === tidyText(value)) return true;
  // The same sum in another order differs in a float's last digits: 52.800000000000004 is 52.8.
  if (typeof wanted === "number" && typeof value === "number" && !(Number.isInteger(wanted) && Number.isInteger(value)))
    return Math.abs(wanted - value) <= 4 * Number.EPSILON * Math.abs(wanted);
  // SQLite keeps a boolean as a number.
  if (typeof wanted === "boolean" && isNumber(value)) return Number(wanted) === value;
  return fairlyEqual(wanted, typeof value === "string" && isNumber(wanted) ? value.trim() : value, nameOf(place));
}

function unlike(expected: string, value: Json | undefined, { path }: Place, unsure = false): Difference {
  const [wanted, actual] = aroundDifference(expected, stringifyJson(value));
  const found = unsure
    ? "that regex is invalid or takes too many steps"
    : value === undefined
      ? "is missing"
      : `was ${actual}`;
  return { text: `${path || "it"} had to ${wanted}, but ${found}`, unsure };
}

function byFields(fields: ReadonlyMap<string, Json>, value: Json, place: Place): Difference[] {
  const [was, is] = [asObject(place.before), asObject(value)];
  const own = (object: typeof is, name: string): Json | undefined =>
    Object.hasOwn(object, name) ? object[name] : undefined;
  const found = [...fields].flatMap(([name, inner]) =>
    differences(inner, own(is, name), inside(place, name, own(was, name))),
  );
  for (const name of Object.keys({ ...was, ...is })) {
    const [old, now] = [own(was, name), own(is, name)];
    if (fields.has(name) || jsonEquals(old, now) || place.isFree(name)) continue;
    const { path } = inside(place, name, old);
    const how =
      old === undefined
        ? `set to ${quoted(now)}`
        : now === undefined
          ? "removed"
          : `changed from ${quoted(old)} to ${quoted(now)}`;
    found.push({ text: `${path} was also ${how}` });
  }
  return found;
}

function byMatcher(matcher: ChangeMatcher, value: Json | undefined, place: Place): Difference[] {
  const { any, equals, digest, in_any_order, adds, removes } = matcher;
  if (any) return [];
  if (equals !== undefined && !isSame(equals, value, place))
    return [unlike(`be ${stringifyJson(equals)}`, value, place)];
  if (equals === undefined && (value ?? null) === null && !removes)
    return [unlike(describePattern(matcher as Json), value, place)];
  if (digest !== undefined && (typeof value !== "string" || digestOf(value) !== digest)) {
    const lines = typeof value === "string" ? `${Number.parseInt(digestOf(value), 10)} lines` : "no text";
    return [
      {
        text: `${place.path || "it"} had to be a certain text of ${Number.parseInt(digest, 10)} lines, but is another, of ${lines}`,
      },
    ];
  }
  const found = plainConditions(matcher).flatMap(({ expected, holds }) => {
    const truth = holds(value ?? null, nameOf(place), place.made);
    return truth ? [] : [unlike(expected, value, place, truth === null)];
  });
  if (in_any_order) found.push(...byItems(in_any_order, editOf(undefined, value).added, "gain", place));
  if (adds ?? removes) {
    const { added, removed } = editOf(place.before, value);
    return [...found, ...byItems(removes ?? [], removed, "lose", place), ...byItems(adds ?? [], added, "gain", place)];
  }
  const whole = [equals, digest, in_any_order].some((part) => part !== undefined);
  return whole || found.length > 0 ? found : unnamedEdits(matcher, value, place);
}

function fitsItem(written: Json, item: Item, place: Place): boolean {
  const pattern = patternOf(written);
  const { under, equals } = pattern.form === "matcher" ? pattern.matcher : { under: undefined, equals: written };
  if (under !== undefined && !item.headings().some((heading) => sameWording(under, heading))) return false;
  const { value } = item;
  const isWording = typeof value === "string" && (item.isLine || value.includes(" "));
  if (isWording && (typeof equals === "string" || isNumber(equals)))
    return (
      (item.indents?.includes(indentOf(String(equals))) ?? true) && sameWording(tight(String(equals)), tight(value))
    );
  return (
    differences(written, value, { ...inside(place, "", undefined), path: place.path, isFree: () => true }).length === 0
  );
}

function byItems(wanted: ItemsPattern, items: readonly Item[], verb: "gain" | "lose", place: Place): Difference[] {
  if (wanted === "any") return [];
  const subject = place.path || "it";
  const did = (some: readonly Item[]): string =>
    `${verb === "gain" ? "gained" : "lost"} ${listed(some.map(({ value }) => quoted(value, 80))) || "nothing"}`;
  if (!Array.isArray(wanted)) {
    const values = items.map(({ value }) => value);
    const together: Item = {
      value: items[0]?.isLine ? values.join("\n") : values,
      isLine: items[0]?.isLine ?? false,
      headings: () => items[0]?.headings() ?? [],
    };
    if (items.length === 0 || !fitsItem(wanted, together, place)) {
      return [{ text: `${subject} had to ${verb} text that must ${describePattern(wanted)}, but ${did(items)}` }];
    }
    // Rules and brackets may well repeat, but a line that says something does not.
    const seen = new Set<string>();
    const again =
      verb === "gain" &&
      items.find(({ value }) => seen.size === seen.add(stringifyJson(value)).size && namesAny([wanted], value, place));
    return again ? [{ text: `${subject} ${did([again])} twice` }] : [];
  }
  const byValue = new Map<string, Item[]>();
  for (const item of items)
    if (!byValue.get(stringifyJson(item.value))?.push(item)) byValue.set(stringifyJson(item.value), [item]);
  const claimants = wanted.map((written) => {
    return {
      candidates: byValue.get(stringifyJson(written)) ?? items.filter((item) => fitsItem(written, item, place)),
      min: 1,
      max: 1,
    };
  });
  const shares = assign(claimants);
  const taken = new Set(shares.flat());
  const [lacking, others] = [
    wanted.find((_, index) => shares[index]?.length === 0),
    items.filter((item) => !taken.has(item)),
  ];
  if (lacking === undefined) return others.length > 0 ? [{ text: `${subject} also ${did(others)}` }] : [];
  const what = describePattern(lacking).replace(/^be |^(?=.)/, (be) => (be ? "" : "one that must "));
  return [{ text: `${subject} had to ${verb} ${what}${others.length > 0 ? `, but ${did(others)}` : ""}` }];
}

/** Whether one line or item holds something that these patterns ask for. */
function namesAny(patterns: readonly Json[], value: Json, place: Place): boolean {
  return patterns.some((written) => {
    const pattern = patternOf(written);
    if (pattern.form !== "matcher") return false;
    const { contains = [], contains_all = [], facts = [], starts_with, regex, made_by } = pattern.matcher;
    const pieces = [contains, contains_all, facts, pattern.matcher.lines ?? [], pattern.matcher.cells ?? []]
      .flat(3)
      .flatMap((fact) => fact.split("\n").filter((line) => line.trim()));
    if (pieces.some((piece) => factsIn(value).holds(piece))) return true;
    if ((starts_with ?? regex ?? made_by) === undefined) return false;
    return conditionsOf({ starts_with, regex, made_by }, true).some(({ holds }) =>
      holds(value, nameOf(place), place.made),
    );
  });
}

/** Where a matcher says only what an edited text or list must hold, the rest of it must stay. */
function unnamedEdits(matcher: ChangeMatcher, value: Json | undefined, place: Place): Difference[] {
  const { before, path, alsoNamed = [] } = place;
  const isText =
    typeof before === "string" && typeof value === "string" && (path === "" || before.trim().includes("\n"));
  if (!isText && !(Array.isArray(before) && Array.isArray(value))) return [];
  const valuesOf = (items: readonly Item[]): Json[] => items.map((item) => item.value);
  const edit = isText ? undefined : editOf(before, value);
  const hunks = isText
    ? hunksOf(before, value).map(({ removed, added }) =>
        [removed, added].map((lines): Json[] => lines.map(({ text }) => text)),
      )
    : [[valuesOf(edit?.removed ?? []), valuesOf(edit?.added ?? [])]];
  const named = [matcher as Json, ...alsoNamed];
  const banned = { facts: matcher.contains_none ?? [] };
  for (const [removed = [], added = []] of hunks) {
    const hits = added.filter((line) => matcher.facts?.length === 0 || namesAny(named, line, place)).length;
    const lost = removed.filter((line) => !namesAny([banned, ...alsoNamed], line, place));
    // A list has no places, so nothing in it takes the place of another item.
    const shown = (lines: Json[]): string => listed(lines.map((line) => quoted(line, 80)));
    if (lost.length > (isText ? hits : 0)) return [{ text: `${path || "it"} also lost ${shown(lost)}` }];
    if (hits === 0 && added.length > removed.length - lost.length)
      return [{ text: `${path || "it"} also gained ${shown(added)}` }];
  }
  return [];
}
