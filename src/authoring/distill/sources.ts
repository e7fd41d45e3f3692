import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { isListing } from "../../mcp/tools/meaning.ts";
import { indexOfWhole } from "../../replay/touch.ts";
import { succeeded, type Trace } from "../../scoring/check/trace.ts";
import { normalText } from "../../scoring/task/normal-text.ts";
import { spokenForm } from "../../scoring/task/spoken-forms.ts";
import { searchFor, Wording } from "../../scoring/task/wording.ts";
import { resultFields } from "./result-fields.ts";
import { argumentsIn, changesState } from "./roles.ts";
import { type Term, termsIn } from "./terms.ts";

/** Like `searchFor`, but a word must stand whole. */
export function searchForWhole(value: string): (wording: Wording) => boolean {
  const search = searchFor(value);
  const normal = normalText(value).trim();
  const spaced = !/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(value);
  if (!spaced || /^[\d.,:-]+$/.test(value) || spokenForm(value)) return search;
  return (wording) => search(wording) && indexOfWhole(wording.normal, normal) !== -1;
}

/** Where the agent of one take could have learnt a value: in the prompt, or in the result of an earlier call. */
export class Sources {
  readonly trace: Trace;
  readonly prompt: string;
  /** The calls that succeeded. */
  readonly calls: Exchange[];
  readonly #prompt: Wording;
  readonly #tellers = new Map<string, Exchange | undefined>();
  readonly #fields = new Map<Exchange, string[]>();
  readonly #terms = new Map<Exchange, Term[]>();

  constructor(trace: Trace, prompt: string) {
    this.trace = trace;
    this.prompt = prompt;
    this.calls = trace.calls.filter(succeeded);
    this.#prompt = new Wording(prompt);
  }

  inPrompt(value: string): boolean {
    return searchForWhole(value)(this.#prompt);
  }

  /** The first call whose result told the agent a value, if that was before `seq`. An echo tells it nothing. */
  teller(value: string, seq: number): Exchange | undefined {
    if (!this.#tellers.has(value)) this.#tellers.set(value, this.#firstToTell(value));
    const call = this.#tellers.get(value);
    return call && call.seq < seq ? call : undefined;
  }

  /** Whether a write's file was first named by a read of it, so that its name was not the agent's to choose. */
  hadRead(path: string, write: Exchange): boolean {
    if (!changesState(this.trace, write)) return false;
    const first = this.calls.find(({ server, arguments: args }) => {
      const paths = argumentsIn(args).filter(({ role }) => role === "path");
      return server === write.server && paths.some(({ value }) => normalPath(String(value)) === normalPath(path));
    });
    return first !== undefined && !changesState(this.trace, first) && !isListing(first.tool ?? "");
  }

  before(seq: number): Exchange[] {
    return this.calls.filter((call) => call.seq < seq);
  }

  fieldsOf(call: Exchange): string[] {
    const fields = this.#fields.get(call) ?? resultFields(call.result);
    this.#fields.set(call, fields);
    return fields;
  }

  termsOf(call: Exchange): Term[] {
    const terms = this.#terms.get(call) ?? termsIn(this.trace.said(call).raw);
    this.#terms.set(call, terms);
    return terms;
  }

  #firstToTell(value: string): Exchange | undefined {
    const { trace } = this;
    const search = searchForWhole(value);
    for (const call of this.calls) {
      if (!search(trace.asked(call))) {
        if (search(trace.said(call))) return call;
      } else if (trace.effectOf(call.server, call.tool, call.arguments) !== "read") return undefined;
    }
    return undefined;
  }
}
