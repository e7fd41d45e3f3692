import { parseNumber } from "../../base/json/exact-number.ts";
import { isNumber, isObject, type Json } from "../../base/json/json.ts";
import { goesBy, isIdName, isShort } from "./made-values.ts";

interface Swap {
  to: string;
  /** Where a short number is this value and no amount: in a field of this name, or of any id's. Unset for anywhere. */
  name?: string;
  isId?: boolean;
}

const HASH = /^[0-9a-f]{12,}$/;
const NAME_BEFORE = /(\w+|#|\/)[\\"]*\s*[:=]?\s*[[\\"]*$/;

/** Puts some values in place of others, wherever they stand whole, in one pass. The layout of a text is kept. */
export class Swaps {
  readonly #swaps = new Map<string, Swap>();
  #pattern: RegExp | undefined;

  get size(): number {
    return this.#swaps.size;
  }

  /** The first swap of a value stands. */
  add(from: string, swap: Swap): void {
    if (from === "" || this.#swaps.has(from)) return;
    this.#swaps.set(from, swap);
    this.#pattern = undefined;
  }

  /** `name` is that of the field which holds the value. */
  in(value: Json, name = ""): Json {
    if (this.size === 0) return value;
    if (Array.isArray(value)) return value.map((item) => this.in(item, name));
    if (isObject(value)) {
      const entries = Object.entries(value).map(([key, item]) => [
        isShort(key) || !this.#swaps.get(key)?.isId ? key : this.#whole(key, ""),
        item === undefined ? item : this.in(item, key),
      ]);
      return Object.fromEntries(entries);
    }
    if (typeof value === "string") return this.#swaps.has(value) ? this.#whole(value, name) : this.#inText(value);
    if (!isNumber(value)) return value;
    const swapped = this.#whole(String(value), name);
    if (swapped === String(value)) return value;
    return /^-?\d+(?:\.\d+)?$/.test(swapped) ? parseNumber(swapped) : swapped;
  }

  #whole(value: string, name: string): string {
    const swap = this.#swaps.get(value);
    if (!swap) return this.#abbreviated(value);
    const fits = swap.name === undefined || goesBy(swap.name, name) || (swap.isId && (name === "/" || isIdName(name)));
    return fits || !isShort(value) ? swap.to : value;
  }

  /** Git shows a commit by the start of its hash too. */
  #abbreviated(start: string): string {
    if (!/^[0-9a-f]{7,}$/.test(start)) return start;
    for (const [from, { to }] of this.#swaps)
      if (HASH.test(from) && from.startsWith(start)) return to.slice(0, start.length);
    return start;
  }

  #inText(text: string): string {
    // A longer value is found only where it is all of a text.
    const values = this.#pattern ? [] : [...this.#swaps.keys()].filter(({ length }) => length <= 4096);
    const escaped = values
      .sort((a, b) => b.length - a.length)
      .map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.#pattern ??= new RegExp(
      String.raw`(?:(?<![\p{L}\p{N}])|(?<=\\[nt]))(?:${[...escaped, "[0-9a-f]{7,}"].join("|")})(?![\p{L}\p{N}])`,
      "gu",
    );
    return text.replace(this.#pattern, (found: string, at: number) => {
      if (!isShort(found)) return this.#whole(found, "");
      const [before, after] = [
        text.slice(Math.max(0, at - 40), at),
        text.slice(at + found.length, at + found.length + 2),
      ];
      const isPiece = /\d[.:,-]$/.test(before) || /^[.:-]\d/.test(after);
      return isPiece ? found : this.#whole(found, NAME_BEFORE.exec(before)?.[1] ?? "");
    });
  }
}
