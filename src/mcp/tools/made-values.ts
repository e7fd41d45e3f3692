/** The values that a server invents, which another run of the same calls would find changed: ids, URLs and times. */
import { type Json, type JsonObject, type Leaf, leavesOf } from "../../base/json/json.ts";
import { looksDrawn } from "../secrets/randomness.ts";
import { type Field, fieldsOf, isPlainWord, isTime, isUnder, TOKEN } from "./result-fields.ts";
import { singular, wordsOf } from "./vocabulary.ts";

export interface AnsweredCall {
  tool: string;
  arguments: JsonObject;
  result: Json | undefined;
  /** It is no read, and it succeeded. */
  wrote: boolean;
  /** The tool's `volatile` rule. */
  volatile?: readonly string[];
}

export interface MadeValue {
  /** As text, also where the result holds a number. */
  value: string;
  kind: "id" | "time";
  /** The place in the given list of the call that made it. */
  call: number;
  /** Where it stands in that call's result, as `Field.path`. A piece of a URL adds its place: `url/4`. */
  path: string;
  /** What it goes by, as `nameOfMade` gives it. */
  name: string;
}

const ID_WORD = /^(?:(?:row|uu|gu|[ious])?ids?|keys?|number|no|sha|hash|ref|token|slug|code|rev|etag|ur[il]|link|#)$/;
const TIME_WORD = /^(?:at|on|ts|time|timestamp|date|created|updated|modified)$/;
/** What parts a URL or a reference into pieces, one of which may be an id. */
export const PIECES = /[/:#=?&@]+/;

/** Whether a field's or an argument's name says that it identifies something. */
export function isIdName(name: string): boolean {
  return ID_WORD.test(wordsOf(name).at(-1) ?? name);
}

/** A number this short also occurs by chance, as an amount, so only its field tells that it is an id. */
export function isShort(value: string): boolean {
  return /^\d{1,5}$/.test(value);
}

/** What a field's shape and name say that it is, if it is something that a server could invent. */
export function kindOfField({ name, value, inProse }: Field, tool = ""): MadeValue["kind"] | undefined {
  if (value === null || value === "" || typeof value === "boolean") return undefined;
  const text = String(value);
  if (isTime(text)) return "time";
  // A clock's reading that is given as text, to keep every digit, is there to be sent back.
  if (typeof value === "string" && /^\d{10}\.\d{6,}$/.test(text)) return "id";
  if (/^\d{10}(?:\d{3}|\.\d+)?$/.test(text) && TIME_WORD.test(wordsOf(name).at(-1) ?? "")) return "time";
  // In a sentence, `no` and `key` are more often words than labels.
  if (isIdName(name) && !(inProse && /^(?:no|keys?)$/i.test(name) && !/\d/.test(text))) return "id";
  // `create_task` answers "Created task 42", or with the bare id.
  const named = wordsOf(tool).map(singular).includes(name.toLowerCase()) || (name === "" && !inProse);
  if (/^-?[\d.,]+$/.test(text)) return /^\d+$/.test(text) && (named || text.length > 8) ? "id" : undefined;
  if (/\d/.test(text)) return /^[\d.,]+\p{L}{1,2}$/u.test(text) ? undefined : "id";
  const isCalled = named && name !== "" && !isPlainWord(text);
  return isCalled || /^https?:\/\//.test(text) || looksDrawn(/[a-z]*$/i.exec(text.slice(-64))?.[0] ?? "")
    ? "id"
    : undefined;
}

/** A short id goes by its tool's words too: the `id` or `#` that `open_ticket` gave may be passed on as `ticket`. */
export function nameOfMade({ name, value }: Field, tool: string): string {
  if (!isShort(String(value)) || !isIdName(name)) return name;
  return [...wordsOf(tool).map(singular), ...wordsOf(name), ...(name === "#" ? ["id"] : [])].join(" ");
}

/** Whether a field of this name holds a made value that goes by `called`, if it holds the same short number. */
export function goesBy(called: string, name: string): boolean {
  return called === name || called.split(" ").includes(singular(wordsOf(name).at(-1) ?? "#"));
}

/** Follows a take call by call, and knows which values have shown so far. */
export class MadeValueFinder {
  readonly #seen = new Set<string>();
  #calls = 0;

  constructor(prompt = "") {
    this.#see(prompt, "id");
  }

  /** The values that this call, the next of the take, made. */
  next({ tool, arguments: args, result, wrote, volatile }: AnsweredCall): MadeValue[] {
    const call = this.#calls++;
    for (const [leaf, name] of leavesOf(args)) this.#see(leaf, name);
    const given = new Set(wrote ? [...leavesOf(args)].flatMap(([leaf]) => String(leaf).match(TOKEN) ?? []) : []);
    const fields = fieldsOf(result);
    const made = fields.flatMap((field): MadeValue[] => {
      const [{ path }, name] = [field, nameOfMade(field, tool)];
      const value = String(field.value);
      const kind = wrote || volatile ? kindOfField(field, tool) : undefined;
      if (isUnder(path, volatile)) return [{ value, kind: kind ?? "id", call, path, name }];
      if (!wrote || !kind || this.#seen.has(value) || (field.inProse && given.has(value))) return [];
      const pieces = kind === "id" ? value.split(PIECES) : [];
      if (pieces.length < 2) return [{ value, kind, call, path, name }];
      // The URL of a thing that was known is no invention. That of a new thing may be all that shows its id.
      const numbered = pieces.findLastIndex((piece) => /\d/.test(piece) || looksDrawn(piece));
      const last = numbered === -1 && value.includes("://") && pieces.length > 2 ? pieces.length - 1 : numbered;
      const piece = pieces[last];
      if (piece !== undefined && (this.#seen.has(piece) || given.has(piece))) return [];
      const whole: MadeValue = { value, kind, call, path, name };
      return piece === undefined ? [whole] : [whole, { ...whole, value: piece, path: `${path}/${last}` }];
    });
    for (const field of fields) this.#see(field.value, kindOfField(field, tool) ? "id" : field.name);
    return made;
  }

  #see(leaf: Leaf, name: string): void {
    const text = String(leaf);
    if (isShort(text) && !isIdName(name)) return;
    if (text.length <= 2048) this.#seen.add(text);
    for (const token of text.match(TOKEN) ?? []) {
      if (isShort(token) && !isIdName(name)) continue;
      this.#seen.add(token);
      if (!isTime(token)) for (const piece of token.split(PIECES)) this.#seen.add(piece);
    }
  }
}

/** The made values of a take's calls, in order. One that shows at several paths of its result is given for each. */
export function madeValues(calls: readonly AnsweredCall[], prompt = ""): MadeValue[] {
  const finder = new MadeValueFinder(prompt);
  return calls.flatMap((call) => finder.next(call));
}

/** Whether an argument of this name is a made value, and not an amount that happens to equal it. */
export function isUseOf(made: Pick<MadeValue, "value" | "name">, name: string, value: Json | undefined): boolean {
  if (value === undefined || String(value) !== made.value) return false;
  const isCalledSo = goesBy(made.name, name) || wordsOf(name).includes(made.name.toLowerCase());
  return !isShort(made.value) || isIdName(name) || isCalledSo;
}
