/** Where the agent of one take could have learnt a value: in the prompt, or in a result. */

import { type Json, leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { payloadsOf } from "../../mcp/tools/result-fields.ts";
import { siblingsOf } from "../../scoring/check/rival-names.ts";
import { succeeded, type Trace } from "../../scoring/check/trace.ts";
import { FactText, parseFact } from "../../scoring/task/facts/fact-text.ts";
import { folded, type Token } from "../../scoring/task/facts/tokens.ts";
import { linesOf, tidyText } from "../../scoring/task/lines.ts";
import { capitalisedRuns, fieldsIn } from "./layout.ts";

/** A value as a result spelt it. */
export interface Sighting {
  call: Exchange;
  text: string;
  kind: Token["kind"];
}

/** Past this, a result's values count as worked out. They are required all the same. */
const MAX_INDEXED = 2 ** 20;

const DAY = 86_400_000;

export function lastStepOf(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? "";
}

export function textIn(value: Json | undefined): string {
  return Array.from(leavesOf(value), ([leaf]) => leaf ?? "").join("\n");
}

export class Sources {
  readonly trace: Trace;
  readonly prompt: FactText;
  /** The calls that succeeded. */
  readonly calls: Exchange[];
  /** For each call, the values that its result was the first to show. */
  readonly news = new Map<Exchange, Sighting[]>();
  /** Capitalised words and runs of them, where more than the start of a sentence explains the capital. */
  readonly names = new Set<string>();
  /** Words that stood right beside a figure, as its unit or label. */
  readonly units = new Set<string>();
  readonly #first = new Map<string, Sighting>();
  readonly #texts = new Map<Exchange, FactText>();
  /** For each line of a result, the first text that had it. */
  readonly #lines = new Map<string, string>();
  readonly #fields = new Set<string>();
  readonly #siblings = new Map<string, Set<string>>();
  /** The arguments of all reads, and of all other calls. */
  readonly #asked: FactText;
  readonly #written: FactText;
  /** The last step of each argument, were it a path. */
  readonly #opened = new Set<string>();
  readonly #targets = new Set<string>();

  constructor(trace: Trace, prompt: string) {
    this.trace = trace;
    this.prompt = new FactText(prompt);
    this.calls = trace.calls.filter(succeeded);
    this.#noteNames(this.prompt);
    const [reads, writes]: [string[], string[]] = [[], []];
    // What a result only repeats of the agent's own words tells it nothing.
    const written = new Set<string>();
    for (const call of this.calls) {
      const [asked, isRead] = [textIn(call.arguments), trace.effectOfCall(call) === "read"];
      const own = new Set([...new FactText(asked).keys, ...linesOf(asked), ...fieldsIn(asked)]);
      (isRead ? reads : writes).push(asked);
      for (const line of linesOf(asked)) (isRead ? this.#opened : this.#targets).add(lastStepOf(line));
      if (!isRead) for (const key of own) written.add(key);
      this.#index(call, (key) => own.has(key) || written.has(key));
    }
    this.#asked = new FactText(reads.join("\n"));
    this.#written = new FactText(writes.join("\n"));
  }

  /** The first result that held a fact. */
  sighting(fact: string): Sighting | undefined {
    const firsts = parseFact(fact).keys.map((keys) => keys.map((key) => this.#first.get(key)).find(Boolean));
    if (firsts.length === 1) return firsts[0];
    const found = firsts.find((first) => first && this.#texts.get(first.call)?.holds(fact));
    return found && { call: found.call, text: fact, kind: "word" };
  }

  isGiven(fact: string): boolean {
    return this.prompt.holds(fact) || this.sighting(fact) !== undefined;
  }

  /** Whether a result showed it, or a read asked for it. */
  wasRead(fact: string): boolean {
    return this.sighting(fact) !== undefined || this.#asked.holds(fact);
  }

  wasWritten(fact: string): boolean {
    return this.#written.holds(fact);
  }

  /** Whether it is the name of a file that the agent read. */
  wasOpened(name: string): boolean {
    return /^[^@]+\.[a-z]\w+$/.test(name) && this.#opened.has(name);
  }

  /** Whether a read had it as a whole argument, which makes it a step on the way. */
  wasFollowed(value: string): boolean {
    return this.#opened.has(value);
  }

  /** Whether a write named this file or folder. */
  wasTarget(name: string): boolean {
    return this.#targets.has(name);
  }

  /** Whether it is a date or a time within a day of the take itself. */
  isNow(text: string): boolean {
    const { startedAt, endedAt = startedAt } = this.trace.log.take;
    const day = parseFact(text).tokens[0]?.values.find((value) => /^\d{4}-/.test(value));
    const time = /^\d{10}/.test(text) ? Number(text.slice(0, 10)) * 1000 : Date.parse(`${day}T12:00Z`);
    return time > startedAt - 1.5 * DAY && time < endedAt + 1.5 * DAY;
  }

  /** The values that stood in the same column as this one, or under the same label, in the result that showed it. */
  siblingsOf(value: string): Set<string> {
    const call = this.sighting(value)?.call;
    const siblings =
      this.#siblings.get(value) ??
      siblingsOf(new Set([folded(value)]), call ? [this.trace.said(call).raw.slice(0, 20_000)] : []);
    this.#siblings.set(value, siblings);
    return siblings;
  }

  textOf(call: Exchange): string {
    return this.#texts.get(call)?.plain ?? "";
  }

  /** Whether a result had this as a whole value: a cell, a JSON string, or what follows a label. */
  isField(text: string): boolean {
    return this.#fields.has(folded(text));
  }

  /** Whether this was one of the lines of a longer result. */
  isLine(line: string): boolean {
    return this.#lines.get(line)?.includes("\n") === true;
  }

  /** Whether a result had all these lines, one after the other. */
  isCopy(text: string): boolean {
    const tidy = tidyText(text);
    const lines = tidy.split("\n").filter(Boolean);
    return (
      lines.length > 0 &&
      lines.every((line) => this.#lines.has(line)) &&
      lines.some((line) => this.#lines.get(line)?.includes(tidy))
    );
  }

  #index(call: Exchange, isOwn: (key: string) => boolean): void {
    const content = payloadsOf(call.result);
    const payloads = content.length > 0 ? content : [this.trace.said(call).raw];
    const raw = textIn(payloads);
    for (const [leaf] of leavesOf(payloads)) {
      const tidy = tidyText(String(leaf));
      for (const line of tidy.split("\n")) if (!isOwn(line) && !this.#lines.has(line)) this.#lines.set(line, tidy);
    }
    const text = new FactText(raw.slice(0, MAX_INDEXED));
    const news: Sighting[] = [];
    for (const [place, token] of text.tokens.entries()) {
      const sighting = { call, text: token.text, kind: token.kind };
      const days =
        token.kind === "date" || token.kind === "instant" ? token.values.map((day) => `any${day.slice(-6)}`) : [];
      const keys = [...token.values, ...(token.parts ?? []), ...days].filter(
        (key) => !this.#first.has(key) && !isOwn(key),
      );
      for (const key of keys) this.#first.set(key, sighting);
      if (keys.includes(token.values[0] ?? "")) news.push(sighting);
      if (isBesideFigure(text, place)) this.units.add(folded(token.text));
    }
    for (const field of fieldsIn(text.plain)) if (!isOwn(field)) this.#fields.add(folded(field));
    this.#noteNames(text);
    this.#texts.set(call, text);
    this.news.set(call, news);
  }

  #noteNames(text: FactText): void {
    const firstWords = new Set<string>();
    for (const { words, opens, labels } of capitalisedRuns(text)) {
      const run = words.join(" ");
      // After "Nia Cole", a sentence that opens with "Nia" opens with a name.
      const isKnown = this.isField(run) || firstWords.has(run);
      if (words.length === 1 && (labels || (opens && !isKnown))) continue;
      this.names.add(run);
      if (opens && words.length > 1) this.names.add(words.slice(1).join(" "));
      if (words.length === 2 && (!opens || this.isField(run))) firstWords.add(words[0] as string);
    }
  }
}

export function isBesideFigure({ tokens, plain }: FactText, place: number): boolean {
  const touch = (a?: Token, b?: Token): boolean => !!a && !!b && /^[ -]?$/.test(plain.slice(a.end, b.start));
  const [last, token, next] = [tokens[place - 1], tokens[place], tokens[place + 1]];
  const isFigure = (other?: Token): boolean => other?.kind === "number" || other?.kind === "id";
  return token?.kind === "word" && ((isFigure(last) && touch(last, token)) || (isFigure(next) && touch(token, next)));
}
