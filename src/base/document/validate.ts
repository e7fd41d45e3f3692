import type { z } from "zod";
import { isNumber, isObject, type Json, stringifyJson } from "../json/json.ts";
import { RepriseError } from "../reprise-error.ts";
import { describeAt, type Entry, type Path, valueAt } from "./entry.ts";
import { didYouMean, likely } from "./likely.ts";

type Issue = z.core.$ZodIssue;

const MOST_SHOWN = 8;
const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a mapping",
  record: "a mapping",
  null: "nothing",
};

/** An entry as the schema's type. An unquoted number or boolean where only text fits is taken as it was typed. */
export function validate<Schema extends z.ZodType>(entry: Entry, schema: Schema): z.output<Schema> {
  let value = entry.value;
  for (;;) {
    const result = schema.safeParse(value, { error: explain });
    if (result.success) return result.data;
    const issues = result.error.issues.flatMap(nearestIssues);
    const before = value;
    for (const issue of issues) {
      const found = valueAt(value, issue.path);
      if (issue.code !== "invalid_type" || issue.expected !== "string") continue;
      if (!isNumber(found) && typeof found !== "boolean") continue;
      value = replaceAt(value, issue.path, entry.sourceOf(issue.path) ?? String(found));
    }
    if (value === before) throw report(entry, issues);
  }
}

/** Called by zod, which is the only time that the schema at the fault is at hand. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
    const hint = (key: string): string => didYouMean(key, known) || ` The keys here are ${known.join(", ")}.`;
    return issue.keys.map((key) => `unknown key.${known.length ? hint(key) : ""}`).join("\n");
  }
  if (issue.code === "invalid_type") return mismatch(KINDS[issue.expected] ?? issue.expected, issue.input);
  if (issue.code === "invalid_value") return notAmong(issue.values, issue.input);
  if (issue.code === "invalid_union" && typeof issue.discriminator === "string" && Array.isArray(issue.options)) {
    const fields = isObject(issue.input) ? issue.input : {};
    const typo = issue.discriminator in fields ? undefined : likely(issue.discriminator, Object.keys(fields));
    return notAmong(issue.options, fields[issue.discriminator]) + (typo ? ` Is "${typo}" a misspelling of it?` : "");
  }
  if (issue.code === "invalid_union" && issue.errors.length > 0 && issue.errors.every(isOtherKind)) {
    const kinds = issue.errors.flat().map((first) => (first.code === "invalid_type" ? KINDS[first.expected] : ""));
    if (kinds.every(Boolean)) return mismatch([...new Set(kinds)].join(" or "), issue.input);
  }
  return undefined;
}

function mismatch(needed: string, found: unknown): string {
  if (found === undefined) return `missing. It must be ${needed}.`;
  if (found === null) return `must be ${needed}, but is empty.`;
  const shown = Array.isArray(found) ? "a list" : isObject(found) ? "a mapping" : stringifyJson(found).slice(0, 60);
  return `must be ${needed}, but is ${shown}.`;
}

function notAmong(values: readonly unknown[], found: unknown): string {
  const names = values.filter((value) => value !== undefined).map(String);
  const hint = typeof found === "string" ? didYouMean(found, names) : "";
  return mismatch(names.length === 1 ? `${names[0]}` : `one of ${names.join(", ")}`, found) + hint;
}

function isOtherKind(issues: readonly Issue[]): boolean {
  return issues.some(({ code, path }) => path.length === 0 && (code === "invalid_type" || code === "invalid_value"));
}

/** Of a union's branches, the user meant the one that their value misses by least. */
function nearestIssues(issue: Issue): Issue[] {
  if (issue.code === "invalid_key") return issue.issues.map((inner) => ({ ...inner, path: issue.path }));
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return [issue];
  const branches = issue.errors.map((errors) => errors.flatMap(nearestIssues));
  const [nearest] = branches.filter((errors) => !isOtherKind(errors)).sort((a, b) => weigh(a) - weigh(b));
  if (nearest) return nearest.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }));
  const text = branches.flat().find((inner) => inner.code === "invalid_type" && inner.expected === "string");
  return [text ? { ...text, path: issue.path, message: issue.message } : issue];
}

function weigh(issues: readonly Issue[]): number {
  return issues.reduce((sum, issue) => sum + (issue.code === "unrecognized_keys" ? 2 * issue.keys.length : 1), 0);
}

function replaceAt(value: Json | undefined, [step, ...rest]: Path, text: string): Json {
  if (step === undefined) return text;
  const inner = replaceAt(valueAt(value, [step]), rest, text);
  return Array.isArray(value) ? value.with(Number(step), inner) : { ...(value as object), [step]: inner };
}

function report(entry: Entry, issues: readonly Issue[]): RepriseError {
  // A misspelt key comes first, since it is usually also the reason that another is missing.
  const unknown = issues.flatMap((issue) => {
    if (issue.code !== "unrecognized_keys") return [];
    const problems = issue.message.split("\n");
    return issue.keys.map((key, index) => describeAt(entry, [...issue.path, key], problems[index] ?? issue.message));
  });
  const others = issues.filter(({ code }) => code !== "unrecognized_keys");
  const lines = [...new Set([...unknown, ...others.map(({ path, message }) => describeAt(entry, path, message))])];
  const more = lines.length > MOST_SHOWN ? [`and ${lines.length - MOST_SHOWN} more.`] : [];
  return new RepriseError("bad-document", [...lines.slice(0, MOST_SHOWN), ...more].join("\n"));
}
