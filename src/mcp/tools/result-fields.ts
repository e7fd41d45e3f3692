/** A tool's result as a flat list of values, whether it came as structured content, as JSON in a text, or as prose. */
import { asArray, asObject, isObject, type Json, type Leaf, tryParseJson } from "../../base/json/json.ts";

export interface Field {
  /** `issue.labels[0]` in JSON. In prose, the word before the value and its turn among those: `issue~0`. */
  path: string;
  /** The name of the nearest enclosing field. In prose, the word before the value, or `#`. */
  name: string;
  value: Leaf;
  inProse: boolean;
}

/** A shorter token with no digit is rather an acronym than an id. */
const MIN_LETTERS = 6;
const DAY = String.raw`\d{4}-\d\d-\d\d`;
const CLOCK = String.raw`\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?`;
const ZONE = String.raw`(?: ?(?:Z|UTC|GMT)\b)?(?: ?[+-]\d\d:?\d\d)?`;
const SPELLED_DAY = String.raw`[A-Z][a-z]{2},? (?:\d\d? [A-Z][a-z]{2} \d{4}|[A-Z][a-z]{2} +\d\d?(?: \d{4})?)`;
export const TIME = String.raw`${DAY}(?:[T ]${CLOCK}${ZONE})?(?![\w-])|${SPELLED_DAY} ${CLOCK}(?: \d{4})?${ZONE}`;
const WHOLE_TIME = new RegExp(`^(?:${TIME})$`);

/** A time, or a run of letters and digits with the marks that join them in an id, a path or a URL. */
export const TOKEN = new RegExp(String.raw`${TIME}|[\p{L}\p{N}]+(?:[_.:/+@#=?&%~-]{1,3}[\p{L}\p{N}]+)*`, "gu");

export function isTime(text: string): boolean {
  return WHOLE_TIME.test(text);
}

/** The JSON object or list that a text is, if it is one. */
export function jsonIn(text: string): Json | undefined {
  return /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
}

/** JSON with words or a code fence around it, as in `Created: {...}`. It ends a line, where a sample in a sentence does not. */
export function framedJson(text: string): { before: string; json: Json; after: string } | undefined {
  const start = text.search(/(?<=(?:^|[:\n])[ \t]{0,8})(?:\[\s*)?\{\s*"/);
  const end = start === -1 ? 0 : text.lastIndexOf(text[start] === "[" ? "]" : "}") + 1;
  const json = end > 0 && /^[\r\n]?$/.test(text.charAt(end)) ? tryParseJson(text.slice(start, end)) : undefined;
  return json === undefined ? undefined : { before: text.slice(0, start), json, after: text.slice(end) };
}

/** Whether a token is a word in one letter case, or with a capital in front. */
export function isPlainWord(token: string): boolean {
  return /^\p{L}[\p{Ll}\p{Lo}]*$/u.test(token);
}

/** What a result says: its structured content, then each block of content, parsed where it is JSON. */
export function payloadsOf(result: Json | undefined): Json[] {
  const { structuredContent, content } = asObject(result);
  const blocks = asArray(content).flatMap((block): Json[] => {
    const { text, uri } = asObject(block);
    if (typeof text === "string") return [jsonIn(text) ?? text];
    return uri === undefined ? [] : [{ uri }];
  });
  return structuredContent === undefined ? blocks : [structuredContent, ...blocks];
}

/** Text with spaces in it gives each of its tokens that is no plain word as well. A path is given once. */
export function fieldsOf(result: Json | undefined): Field[] {
  const fields = new Map<string, Field>();
  const add = (field: Field): void => void (fields.has(field.path) || fields.set(field.path, field));
  const visit = (value: Json | undefined, path: string, name: string): void => {
    if (Array.isArray(value)) for (const [index, item] of value.entries()) visit(item, `${path}[${index}]`, name);
    else if (isObject(value)) {
      for (const [key, item] of Object.entries(value)) visit(item, path ? `${path}.${key}` : key, key);
    } else if (value !== undefined) {
      const inner = typeof value === "string" ? jsonIn(value) : undefined;
      if (inner !== undefined) visit(inner, path, name);
      else if (typeof value !== "string" || isTime(value) || !/\s/.test(value)) {
        add({ path, name, value, inProse: false });
      } else {
        const framed = framedJson(value);
        if (framed) visit(framed.json, path, name);
        for (const field of proseFields(framed ? framed.before + framed.after : value, path)) add(field);
      }
    }
  };
  const { structuredContent } = asObject(result);
  for (const [index, payload] of payloadsOf(result).entries()) {
    const block = structuredContent === undefined ? index : index - 1;
    visit(payload, block > 0 ? `[${block}]` : "", "");
  }
  return [...fields.values()];
}

function* proseFields(text: string, path: string): Generator<Field> {
  const turns = new Map<string, number>();
  let word = "";
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const name = text[index - 1] === "#" ? "#" : word;
    if (/\d/.test(token) || /^(?:uu)?id$/i.test(name) || (token.length >= MIN_LETTERS && !isPlainWord(token))) {
      const turn = turns.get(name) ?? 0;
      turns.set(name, turn + 1);
      yield { path: `${path && `${path}.`}${name}~${turn}`, name, value: withMarks(text, index, token), inProse: true };
    }
    word = /\d/.test(token) ? "" : token;
  }
}

/** An id in base64 may start or end with one of its marks. A pair of underscores is Markdown's. */
function withMarks(text: string, index: number, token: string): string {
  if (token.length < MIN_LETTERS || isTime(token)) return token;
  const before = /(?<=^|[\s"'`([:])[-_+]{1,2}$/.exec(text.slice(Math.max(0, index - 3), index))?.[0] ?? "";
  const end = index + token.length;
  const after = /^(?:[-_]{1,2}|[+/]?={1,2})(?=$|[\s"'`)\],.;])/.exec(text.slice(end, end + 4))?.[0] ?? "";
  return /^[\d.,]+$/.test(token) || (before === after && after.startsWith("_")) ? token : before + token + after;
}

/** A field's path as a rule would name it. */
export function dottedPath(path: string): string {
  return path.replace(/\[\d+\]|~\d+$/g, "").replace(/^\./, "");
}

/** Whether a rule's dotted path names a field or something around it. A list's items share the list's path. */
export function isUnder(path: string, rules: readonly string[] | undefined): boolean {
  if (!rules?.length) return false;
  const plain = dottedPath(path);
  return rules.some((rule) => plain === rule || plain.startsWith(`${rule}.`));
}
