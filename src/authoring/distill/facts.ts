/** What in a free text must survive a rewording: the numbers, dates, ids and names. */

import { FactText } from "../../scoring/task/facts/fact-text.ts";
import { isCurrency } from "../../scoring/task/facts/phrases.ts";
import { plainText, type Token } from "../../scoring/task/facts/tokens.ts";
import type { Fact } from "../../scoring/task/predicates.ts";
import { capitalisedRuns } from "./layout.ts";
import type { Sources } from "./sources.ts";

export interface Term {
  text: string;
  kind: Exclude<Token["kind"], "word"> | "name" | "address";
  /** Its place in the plain text. */
  start: number;
  /** `nowhere` is worked out, or else made up. */
  from: "prompt" | "result" | "nowhere";
}

/** An e-mail address, a URL, or a file's name. Only the last step of a path counts. */
const ADDRESS =
  /(?<![\w.+-])(?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|https?:\/\/[^\s<>"')]*[\w/]|((?:[\w${}.-]*\/)*)[\p{L}\w][\p{L}\w.-]{0,200}(?<!\.\w)\.[a-z]{2,4}\d?\b)/gu;

/** Groups of digits that belong together, as in a phone number. */
const DIGIT_GROUPS = /(?<![\w:.,/-])\d{3,}(?:-\d{3,})+(?![\w:/-]|[.,]\d)/g;

export function termsIn(text: string, sources: Sources): Term[] {
  const found: Omit<Term, "from">[] = [];
  const take = (kind: Term["kind"], whole: string, start: number, lead = ""): string => {
    found.push({ text: whole.slice(lead.length), kind, start: start + lead.length });
    return "§".repeat(whole.length);
  };
  const rest = new FactText(
    plainText(text)
      .replace(ADDRESS, (whole: string, folder: string | undefined, start: number) =>
        take("address", whole, start, folder),
      )
      .replace(DIGIT_GROUPS, (whole: string, start: number) => take("id", whole, start)),
  );
  for (const { kind, text, start } of rest.tokens) if (kind !== "word") found.push({ text, kind, start });
  for (const { words, start, opens } of capitalisedRuns(rest)) {
    const name = nameIn(words, opens, sources);
    if (name) found.push({ text: name, kind: "name", start: start + words.join(" ").indexOf(name) });
  }
  const fromOf = (fact: string): Term["from"] =>
    sources.prompt.holds(fact) ? "prompt" : sources.sighting(fact) ? "result" : "nowhere";
  return found.sort((a, b) => a.start - b.start).map((term) => ({ ...term, from: fromOf(term.text) }));
}

/** The longest part of a run of capitalised words that a source has as a name. */
function nameIn(run: readonly string[], opens: boolean, sources: Sources): string | undefined {
  const words = run.filter((word) => !isCurrency(word));
  for (let length = words.length; length > 0; length--) {
    for (let at = 0; at + length <= words.length; at++) {
      const name = words.slice(at, at + length).join(" ");
      const inSentence = (at > 0 || !opens || length > 1) && sources.sighting(name)?.text === name;
      if ((sources.names.has(name) || inSentence) && sources.isGiven(name)) return name;
    }
  }
  return undefined;
}

/** A name or a file that no source has is the agent's own choice, and so is a stamp of the time of writing. */
export function isLearnt({ from, kind, text }: Term, sources: Sources): boolean {
  if (from !== "nowhere") return from === "result";
  if (kind === "number" || kind === "id") return true;
  return kind !== "address" && !sources.isNow(text);
}

export function distinct(facts: readonly string[]): string[] {
  return [...new Map(facts.map((fact) => [fact.toLowerCase(), fact])).values()];
}

/** A name of two words may go by its first, unless another name starts with that too. */
export function withShortName(fact: string, { names, prompt }: Sources): Fact {
  const [, first] = /^(\p{Lu}\p{Ll}+) \p{Lu}\p{Ll}+$/u.exec(fact) ?? [];
  if (first === undefined || prompt.holds(first)) return fact;
  for (const name of names) if (name.startsWith(`${first} `) && !name.startsWith(fact)) return fact;
  return [fact, first];
}

/** Out of its sentence, a long word may take another ending. */
export function withAnyEnding(word: string): string {
  return /^\p{L}{6,}$/u.test(word) ? `${word.slice(0, Math.max(6, word.length - 3))}*` : word;
}
