/** The checkpoints for what a take changed on its local servers. */

import { asObject, canonicalJson, isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import type { ChangeCheckpoint } from "../../scoring/task/task-spec.ts";
import type { Draft } from "./draft.ts";
import { fieldPatterns, fieldsSet, isFilled, literal } from "./field-change.ts";
import { freeText } from "./free-text.ts";
import { gitDemands } from "./git-change.ts";
import { textIn } from "./sources.ts";
import { editedText, newText } from "./text-change.ts";

type Demand = Omit<ChangeCheckpoint, "checkpoint_id" | "kind">;

/** More rows than this with one and the same change share a checkpoint. */
const MAX_SINGLE_ROWS = 4;

export function changeCheckpoints(changes: readonly Change[], draft: Draft): ChangeCheckpoint[] {
  const folders = new Set(changes.flatMap(({ target, from }) => [target, from ?? ""].flatMap(foldersOf)));
  const documents = newDocuments(changes, draft);
  const groups = new Map<string, [Change, Demand][]>();
  for (const change of changes) {
    const { target, before, after } = change;
    const document = documents.get(/^record:.*?\.json(?=\/|$)/.exec(target)?.[0] ?? "");
    if ((asObject(after ?? before).folder && folders.has(target)) || (document && document[0] !== change)) continue;
    const demands = document
      ? [wholeDocument(document, draft)]
      : target.startsWith("git:")
        ? gitDemands(change, changes, draft)
        : [demandOf(change, draft)];
    for (const demand of demands) {
      const key = canonicalJson({
        ...demand,
        target: demand.target.replace(/^(row:.*)\/.*/, `$1#${keyOf(change)}`),
      } as Json);
      if (!groups.get(key)?.push([change, demand])) groups.set(key, [[change, demand]]);
    }
  }
  const named = new Set<Change>();
  return [...groups.values()].flatMap(grouped).map(([change, demand]) => {
    const id = draft.made.idOf(named.has(change) ? { ...change } : change);
    named.add(change);
    return { checkpoint_id: id, kind: "change", ...demand };
  });
}

function demandOf(change: Change, draft: Draft): Demand {
  const { op, from, before, after } = change;
  const target = change.target.startsWith("file:") ? fileTarget(change, draft) : recordTarget(change, draft);
  if (op === "moved") return { target, from };
  const where =
    op !== "added" && target !== change.target && isObject(before)
      ? { where: fieldPatterns(mapValues(before, literal)) }
      : {};
  const count = target === change.target ? {} : { count: 1 };
  if (op === "removed") return { target, op, ...where, ...count };
  if (!target.startsWith("file:")) return { target, op, ...where, after: fieldsSet(change, draft), ...count };
  if (typeof after !== "string") return { target, op, after, ...count };
  const text = typeof before === "string" ? editedText(before, after, target, draft) : newText(after, target, draft);
  return { target, op, after: text, ...count };
}

function fileTarget({ target, op, after }: Change, draft: Draft): string {
  const [, folder = "", name = ""] = /^(file:(?:.*\/)?)(.*)$/s.exec(target) ?? [];
  if (op !== "added" || asObject(after).folder || !isOwnName(name, draft)) return target;
  draft.warn(
    `Nothing gave the name of ${target}, so any new file in that folder will do. To require it, name it in the prompt.`,
  );
  return `${folder}*`;
}

/** Whether the agent was free to choose a file's name. One with a digit in it follows some rule. */
export function isOwnName(name: string, { sources }: Draft): boolean {
  const stem = name.replace(/(?<=.)\.\w+$/, "");
  return !/\d/.test(stem) && !sources.prompt.holds(name) && !sources.prompt.holds(stem) && !sources.wasRead(stem);
}

/** A row or record is found by its fields if it has no key, or if the store made the key. */
function recordTarget(change: Change, draft: Draft): string {
  const key = keyOf(change);
  const isMade = change.op === "added" && key !== undefined && isFilled(change, key, draft);
  return isMade || /\/~[^/]*$/.test(change.target) ? change.target.replace(/[^/]*$/, "*") : change.target;
}

/** The field that names a row or record. */
function keyOf({ target, before, after }: Change): string | undefined {
  const key = target.slice(target.lastIndexOf("/") + 1);
  return Object.entries(asObject(before ?? after)).find(([, value]) => String(value) === key)?.[0];
}

function grouped(group: [Change, Demand][]): [Change, Demand][] {
  const [[change, demand]] = group as [[Change, Demand]];
  if (group.length > 1 && demand.target.endsWith("*")) return [[change, { ...demand, count: group.length }]];
  const key = keyOf(change);
  if (group.length <= MAX_SINGLE_ROWS || key === undefined) return group;
  const keys = group.map(([{ target }]) => target.slice(target.lastIndexOf("/") + 1).replace(/\W/g, "\\$&"));
  const where = { [key]: { regex: `^(?:${keys.join("|")})$` } };
  const { op, after } = demand;
  return [[change, { target: change.target.replace(/[^/]*$/, "*"), op, where, after, count: group.length }]];
}

/** The changes of each new JSON file in which the agent chose the names of the fields. */
function newDocuments(changes: readonly Change[], { sources }: Draft): Map<string, Change[]> {
  const documents = new Map<string, Change[]>();
  for (const { target, op } of changes)
    if (op === "added" && /^record:.*\.json$/.test(target)) documents.set(target, []);
  for (const change of changes) documents.get(/^record:.*?\.json(?=\/|$)/.exec(change.target)?.[0] ?? "")?.push(change);
  const isGiven = (name: string): boolean =>
    sources.prompt.holds(name) || sources.calls.some((call) => sources.trace.said(call).raw.includes(`"${name}"`));
  return new Map(
    [...documents].filter(([, parts]) => !parts.every(({ after }) => Object.keys(asObject(after)).every(isGiven))),
  );
}

function wholeDocument(parts: readonly Change[], draft: Draft): Demand {
  const target = parts[0]?.target.replace("record:", "file:") ?? "";
  return {
    target,
    op: "added",
    after: freeText(textIn(parts.map(({ after = null }) => after)), target, draft) as Json,
  };
}

function foldersOf(target: string): string[] {
  const steps = target.replace(/^\w+:/, "").split("/");
  return steps.slice(1).map((_, at) => `file:${steps.slice(0, at + 1).join("/")}`);
}

function mapValues(fields: JsonObject, change: (value: Json) => Json): JsonObject {
  return Object.fromEntries(Object.entries(fields).map(([name, value = null]) => [name, change(value)]));
}
