/** Python's regular expressions as a tree. https://docs.python.org/3/library/re.html#regular-expression-syntax */

/** A range of code points, or one of `\d \s \w` and their opposites. */
export type SetItem = readonly [from: number, to: number] | "d" | "s" | "w" | "D" | "S" | "W";
export type Anchor = "start" | "end" | "last-line-end" | "line-start" | "line-end" | "boundary" | "no-boundary";

export type Node =
  | { type: "set"; items: SetItem[]; negated: boolean; fold: boolean; ascii: boolean }
  | { type: "anchor"; anchor: Anchor; ascii: boolean }
  | { type: "sequence" | "choice"; parts: Node[] }
  | { type: "repeat"; body: Node; min: number; max: number; lazy: boolean }
  | { type: "group"; body: Node; index: number }
  | { type: "look"; body: Node; behind: boolean; negated: boolean }
  | { type: "atomic"; body: Node }
  | { type: "reference"; index: number; fold: boolean }
  | { type: "condition"; index: number; yes: Node; no: Node };

const MAX_DEPTH = 100;
const CONTROLS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const ANCHORS: Record<string, Anchor> = { A: "start", Z: "end", z: "end", b: "boundary", B: "no-boundary" };
const NOTHING: Node = { type: "sequence", parts: [] };

/** Throws a SyntaxError that says what is wrong. */
export function parseRegex(source: string): Node {
  return new Parser(source).whole();
}

class Parser {
  readonly #source: string;
  readonly #names = new Map<string, number>();
  #at = 0;
  #flags = "";
  #groups = 0;
  #depth = 0;

  constructor(source: string) {
    this.#source = source;
  }

  whole(): Node {
    const node = this.#choice();
    return this.#at < this.#source.length ? this.#fail("unbalanced parenthesis") : node;
  }

  #choice(): Node {
    const parts = [this.#sequence()];
    while (this.#take(/\|/y)) parts.push(this.#sequence());
    return { type: "choice", parts };
  }

  #sequence(): Node {
    const parts: Node[] = [];
    for (this.#skipFiller(); !/^[|)]?$/.test(this.#source[this.#at] ?? ""); this.#skipFiller()) {
      parts.push(this.#repeated(this.#atom()));
    }
    return { type: "sequence", parts };
  }

  #skipFiller(): void {
    for (;;) {
      const flags = this.#take(/\(\?([aimsux]+)\)/y)?.[1];
      if (flags) this.#flags += flags;
      else if (!this.#take(this.#flags.includes("x") ? /\(\?#[^)]*\)|\s+|#.*/y : /\(\?#[^)]*\)/y)) return;
    }
  }

  #repeated(body: Node): Node {
    this.#skipFiller();
    const found = this.#take(/(?:([*+?])|\{(\d+)\}|\{(\d*),(\d*)\})([?+]?)/y);
    if (!found) return body;
    const [, sign, exact, least, most, mode] = found;
    const min = sign ? Number(sign === "+") : Number(exact ?? least);
    const max = sign === "?" ? 1 : Number((exact ?? most) || Number.POSITIVE_INFINITY);
    if (min > max) this.#fail("a repeat whose least is above its most");
    const node: Node = { type: "repeat", body, min, max, lazy: mode === "?" };
    return mode === "+" ? { type: "atomic", body: node } : node;
  }

  #atom(): Node {
    if (this.#take(/[*+?]|\{(?:\d+|\d*,\d*)\}/y)) this.#fail("nothing to repeat");
    if (this.#take(/\(/y)) return this.#group();
    if (this.#take(/\[/y)) return this.#class();
    if (this.#take(/\./y)) return this.#set(this.#flags.includes("s") ? [] : [[10, 10]], true);
    const lines = this.#flags.includes("m");
    const mark = this.#take(/[$^]|\\([AZzbB])/y);
    if (mark) {
      const plain = mark[0] === "^" ? (lines ? "line-start" : "start") : lines ? "line-end" : "last-line-end";
      return { type: "anchor", anchor: ANCHORS[mark[1] ?? ""] ?? plain, ascii: this.#flags.includes("a") };
    }
    const number = this.#take(/\\(?![0-7]{3})([1-9]\d?)/y)?.[1];
    if (number) return { type: "reference", index: this.#groupNamed(number), fold: this.#flags.includes("i") };
    return this.#set([this.#item()], false);
  }

  #group(): Node {
    const name = this.#take(/\?P=(\w+)\)/y)?.[1];
    if (name) return { type: "reference", index: this.#groupNamed(name), fold: this.#flags.includes("i") };
    const look = this.#take(/\?(<?)([=!])/y);
    if (look) return { type: "look", body: this.#body(), behind: look[1] === "<", negated: look[2] === "!" };
    if (this.#take(/\?>/y)) return { type: "atomic", body: this.#body() };
    const scoped = this.#take(/\?([aimsux]*)(?:-([imsx]+))?:/y);
    if (scoped) return this.#body([...(this.#flags + scoped[1])].filter((flag) => !scoped[2]?.includes(flag)).join(""));
    const tested = this.#take(/\?\((\w+)\)/y)?.[1];
    if (tested) {
      const index = this.#groupNamed(tested);
      const body = this.#body();
      const [yes = NOTHING, no = NOTHING, third] = body.type === "choice" ? body.parts : [];
      return third ? this.#fail("a condition with more than two branches") : { type: "condition", index, yes, no };
    }
    const index = ++this.#groups;
    const named = this.#take(/\?P?<(\w+)>/y)?.[1];
    if (named) this.#names.set(named, index);
    else if (this.#take(/\?/y)) this.#fail("an unknown kind of group");
    return { type: "group", body: this.#body(), index };
  }

  #body(flags = this.#flags): Node {
    if (++this.#depth > MAX_DEPTH) this.#fail(`groups nested more than ${MAX_DEPTH} deep`);
    const outer = this.#flags;
    this.#flags = flags;
    const body = this.#choice();
    this.#flags = outer;
    this.#depth--;
    return this.#take(/\)/y) ? body : this.#fail("a missing )");
  }

  #class(): Node {
    const negated = Boolean(this.#take(/\^/y));
    const items: SetItem[] = [];
    do {
      const from = this.#item();
      if (!this.#take(/-(?!\])/y)) items.push(from);
      else {
        const to = this.#item();
        if (typeof from === "string" || typeof to === "string" || from[0] > to[0]) this.#fail("a bad range");
        items.push([from[0], to[0]]);
      }
    } while (!this.#take(/\]/y));
    return this.#set(items, negated);
  }

  #item(): SetItem {
    const named = this.#take(/\\([dswDSW])/y)?.[1];
    if (named) return named as SetItem;
    const found = this.#take(
      /\\(x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8})|\\([0-7]{1,3})|\\([abtnvfr])|\\([^A-Za-z\d])|([^\\])/uy,
    );
    if (!found) this.#fail(this.#at < this.#source.length ? "an unknown escape" : "a missing ]");
    const [, hex, octal, control = "", escaped, plain = ""] = found;
    const numbered = hex ? Number.parseInt(hex.slice(1), 16) : octal ? Number.parseInt(octal, 8) : undefined;
    const point = numbered ?? CONTROLS[control] ?? (escaped ?? plain).codePointAt(0) ?? 0;
    return point > 0x10ffff ? this.#fail("a code point beyond Unicode") : [point, point];
  }

  #set(items: SetItem[], negated: boolean): Node {
    return { type: "set", items, negated, fold: this.#flags.includes("i"), ascii: this.#flags.includes("a") };
  }

  #groupNamed(name: string): number {
    const index = this.#names.get(name) ?? Number(name);
    return index >= 1 && index <= this.#groups ? index : this.#fail(`a reference to the unknown group ${name}`);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#source);
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  #fail(problem: string): never {
    throw new SyntaxError(`${problem} at position ${this.#at}`);
  }
}
