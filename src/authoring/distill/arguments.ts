/** What is demanded of a write's arguments: each as it was, unless it is free text or a made value. */

import { isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { familyOf, roleOf } from "../../mcp/tools/meaning.ts";
import { SQL } from "../../mcp/tools/vocabulary.ts";
import { FactText } from "../../scoring/task/facts/fact-text.ts";
import type { ArgPredicate, Matcher } from "../../scoring/task/predicates.ts";
import { isOwnName } from "./changes.ts";
import type { Draft } from "./draft.ts";
import { distinct } from "./facts.ts";
import { freeText, isFreeText } from "./free-text.ts";
import { lastStepOf, textIn } from "./sources.ts";

/** `entities[].name` and what it must be. */
export type Demands = Map<string, Matcher>;

/** `args` are the call's own, or those with one item of its batch. */
export function demandsOf(call: Exchange, args: JsonObject, draft: Draft): Demands {
  const { ignore = [] } = draft.sources.trace.ruleOf(call.server, call.tool ?? "");
  const demands: Demands = new Map();
  const visit = (fields: JsonObject, prefix: string): void => {
    for (const [name, value = null] of Object.entries(fields)) {
      const path = prefix + name;
      if (ignore.includes(path.replaceAll("[]", ""))) continue;
      const item =
        Array.isArray(value) && value.length === 1 && prefix === "" && name === batchOf(call, draft)
          ? value[0]
          : undefined;
      const inner = item ?? value;
      const step = item === undefined ? path : `${path}[]`;
      if (isObject(inner) && Object.keys(inner).length > 0 && !/[.[]/.test(name)) visit(inner, `${step}.`);
      else demands.set(step, matcherOf({ name, path: step, value: inner, siblings: fields, args }, call, draft));
    }
  };
  visit(args, "");
  return demands;
}

const batches = new WeakMap<Exchange, string | undefined>();

/** The list whose items are each a write of their own: a call's only argument, or else one with words of the agent's in it. */
export function batchOf(call: Exchange, draft: Draft): string | undefined {
  if (batches.has(call)) return batches.get(call);
  const entries = Object.entries(call.arguments);
  const isLoose = (item: Json): boolean =>
    isObject(item) &&
    Object.entries(item).some(
      ([name, value = null]) => isFree(name, name, value, call, draft) || draft.made.matcherFor(name, value, call),
    );
  const found = entries.find(([name, value]) => {
    if (!Array.isArray(value) || value.length === 0 || isFree(name, name, value, call, draft)) return false;
    return entries.length === 1 || value.some(isLoose);
  });
  batches.set(call, found?.[0]);
  return found?.[0];
}

interface Argument {
  name: string;
  path: string;
  value: Json;
  /** The map that it stands in. */
  siblings: JsonObject;
  args: JsonObject;
}

function matcherOf({ name, path, value, siblings, args }: Argument, call: Exchange, draft: Draft): Matcher {
  const { sources, made, warn } = draft;
  const role = typeof value === "string" ? roleOf(name, value) : undefined;
  const tool = `${call.server}.${call.tool}`;
  const isFreeHere = isFree(name, path, value, call, draft);
  if (typeof value === "string" && (role === "code" || SQL.test(value)) && !isFreeHere) {
    warn(
      `${tool} runs what it is given, so other ${SQL.test(value) ? "SQL" : "code"} will be inconclusive. To judge it by what changes, add "${call.server}" to sandbox.local.`,
    );
    return { equals: value };
  }
  const locator = Object.entries(siblings).find(
    ([other, text]) => typeof text === "string" && roleOf(other, text) === "locator",
  );
  if (locator && (role === "locator" || role === "prose")) {
    // An edit may quote any amount of the text around what it replaces.
    const others =
      role === "prose"
        ? [locator]
        : Object.entries(siblings).filter(
            ([other, text]) => typeof text === "string" && roleOf(other, text) === "prose",
          );
    const kept = new FactText(textIn(others.map(([, text = null]) => text)));
    const own = new FactText(String(value)).tokens.map(({ text }) => text).filter((text) => !kept.holds(text));
    if (own.length <= 3) return { facts: distinct(own) };
    if (role === "locator") return { facts: [] };
  }
  const matcher = made.matcherFor(name, Array.isArray(value) && value.length === 1 ? (value[0] ?? null) : value, call);
  if (matcher) return matcher;
  if (isFreeHere) {
    const text = textIn(value);
    if (text.trim().includes("\n") && sources.isCopy(text)) return { equals: value };
    const context = Object.entries({ ...args, ...siblings }).flatMap(([other, item = null]) =>
      typeof item === "object" || isFree(other, other, item, call, draft) ? [] : String(item),
    );
    return freeText(text, context.join("\n"), draft);
  }
  if (
    role === "path" &&
    typeof value === "string" &&
    /\/[^/]+\.\w+$/.test(value) &&
    isOwnName(lastStepOf(value), draft)
  ) {
    warn(
      `Nothing gave the name of ${value}, so any file in that folder will do. To require it, name it in the prompt.`,
    );
    return { starts_with: value.replace(/[^/]*$/, "") };
  }
  const isSet = Array.isArray(value) && value.length > 1 && value.every((item) => typeof item !== "object");
  return isSet ? { in_any_order: value } : { equals: value };
}

/** A text that a tool is to remove only names its target. */
function isFree(name: string, path: string, value: Json, { server, tool = "" }: Exchange, { sources }: Draft): boolean {
  const texts = [value].flat();
  if (texts.length === 0 || !texts.every((text) => typeof text === "string")) return false;
  const { free } = sources.trace.ruleOf(server, tool);
  if (free) return free.includes(path.replaceAll("[]", ""));
  if (familyOf(tool) === "removes" && texts.every((text) => sources.isGiven(text))) return false;
  return texts.some((text) => {
    const role = roleOf(name, text);
    if (role === "code" || role === "path" || SQL.test(text) || text === "") return false;
    return role === "prose" || isFreeText(name, text, sources);
  });
}

export function predicateOf(demands: Demands): ArgPredicate {
  const all = [...demands];
  const equal = all.flatMap(([path, { equals }]) => (equals === undefined ? [] : [[path, equals]]));
  const others = all.filter(([, { equals }]) => equals === undefined);
  return {
    ...(equal.length > 0 && { must_include: Object.fromEntries(equal) }),
    ...(others.length > 0 && { must_match: Object.fromEntries(others) }),
    nothing_else: true,
  };
}
