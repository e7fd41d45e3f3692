/** The English that the distiller knows. In other languages it still finds numbers, dates, ids, names and fields. */
import { normalText } from "../../scoring/task/normal-text.ts";

const COMMON: ReadonlySet<string> = new Set(
  `a about after all also an and any are as at be been before both but by can could did do does done each false file files
  folder for from had has have he her here him his how i if in into is it its just me more most my new no none not note now null
  of ok okay on one only or other our out please she should so some sure than that the their them then there these they this those
  to total true up us was we were what when where which who whose why will with would yes you your`.split(/\s+/),
);

export function isCommon(word: string): boolean {
  return COMMON.has(word.toLowerCase());
}

/** The words of a text that carry meaning, in lower case. */
export function contentWords(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*/gu) ?? [];
  return words.filter((word) => !COMMON.has(word) && (word.length > 2 || /[^\0-\x7f]/.test(word)));
}

/** The word that a rewording most likely keeps: the last, or for "the parcel has not arrived", the last before the verb. */
export function keyWordOf(text: string): string | undefined {
  const subject = text.replace(/\b(?:has|have|had)(?: not|n't)(?: yet| been)* \w+[.!]?$/i, "");
  return contentWords(subject).at(-1) ?? contentWords(text).at(-1);
}

/** Whether a prompt wants something said, as well as done. */
export function asksForAnswer(prompt: string): boolean {
  const polite = /\b(?:can|could|would|will) you\b[^?]*\?/gi;
  const told =
    /\b(?:tell|give|show|send|remind|get) me\b|\blet me know\b|\breport back\b|\b(?:answer|reply|respond) with\b/i;
  return told.test(prompt) || /[?？]/.test(prompt.replace(polite, ""));
}

/** Whether a prompt spells a text out without quotes, as in "containing hello world". */
export function dictates(prompt: string, text: string): boolean {
  const [words, wanted] = [normalText(prompt), normalText(text).trim().replace(/[.!]$/, "")];
  const at = wanted === "" ? -1 : words.lastIndexOf(` ${wanted}`);
  if (at === -1 || /^[\p{L}\p{N}]/u.test(words.slice(at + wanted.length + 1))) return false;
  return /\b(?:containing|contains|saying|says|reads|text|contents?|message|words|write|exactly):?$/.test(
    words.slice(0, at),
  );
}

export function asksForCount(prompt: string): boolean {
  return /\bhow (?:many|much|often|long|old)\b|\bcount\b|\bnumber of\b|\b(?:total|sum|average|mean|difference)\b/i.test(
    prompt,
  );
}

const YES_OR_NO =
  /(?:^|[.?!:,]\s+)(?:is|are|was|were|do|does|did|has|have|(?:can|will|should)(?! you\b))\b[^.?!]*(?:\.\w[^.?!]*)*\?/gi;
const OPEN_QUESTION =
  /\b(?:who|whom|whose|what|which|when|where|why|how)\b|\band (?:the|its|their|his|her|tell|give)\b|\bif (?:so|not)\b/gi;

export function asksOneThing(prompt: string): boolean {
  return [YES_OR_NO, OPEN_QUESTION].flatMap((pattern) => prompt.match(pattern) ?? []).length <= 1;
}

/** Whether a yes or a no is all that a prompt wants. */
export function asksYesOrNo(prompt: string): boolean {
  return prompt.search(YES_OR_NO) !== -1 && asksOneThing(prompt) && !/\bor\b(?! not\b)/i.test(prompt);
}

/** Whether a prompt asks for the first of a ranking, and nothing of the others. */
export function asksForOneWinner(prompt: string): boolean {
  const superlative =
    /\b(?:most|least|best|worst|(?!(?:inter|requ|sugg|cont|inv|harv|manif|dig|for)est\b)[a-z]{3,}est)\b/i;
  return (
    superlative.test(prompt) &&
    !asksForParts(prompt) &&
    !/\b(?:top|two|three|\d+|second|rank|and (?:the )?\w+est|least and|most and)\b/i.test(prompt)
  );
}

/** Whether a prompt wants the parts as well as the whole. */
export function asksForParts(prompt: string): boolean {
  return /\b(?:each|every|per|both|all|list|separately|respectively|compare|sub-?totals?|totals|break ?down|broken down|itemi[sz]ed?|working|and (?:the |an? )?(?:grand |overall )?(?:total|overall|difference|sum|average))\b/i.test(
    prompt,
  );
}

export function asksForTime(prompt: string): boolean {
  return /\b(?:when|dates?|times?|days?|hours|deadlines?|birthday|schedule|summari[sz]e|details|(?:what|which)(?:'s| is| was| are)? (?:\w+ ){0,3}(?:due|expiry|month|year|start|end))\b/i.test(
    prompt,
  );
}

/** Whether a number could be what a prompt's question is after. */
export function asksForFigure(prompt: string): boolean {
  return (
    asksForCount(prompt) ||
    /\b(?:how|what|which|list|summari[sz]e|(?<!phone )numbers?|figures?|value|price|cost|amount)\b/i.test(prompt)
  );
}

export function asksForPerson(prompt: string): boolean {
  return /\b(?:who|whom|whose|person|people|staff|employee|colleague|member|author)s?\b/i.test(prompt);
}

/** The kinds of fact that a prompt's questions call for. Undefined if any kind could be meant. */
export function kindsAskedFor(prompt: string): string[] | undefined {
  if (/\b(?:what|which|where|why|list|name|summari[sz]e|describe)\b/i.test(prompt)) return undefined;
  const kinds = [
    ...(/\bwho(?:m|se)?\b/i.test(prompt) ? ["name"] : []),
    ...(/\bwhen\b/i.test(prompt) ? ["date"] : []),
    ...(asksForCount(prompt) ? ["number"] : []),
  ];
  return kinds.length > 0 ? kinds : undefined;
}

export function slugOf(text: string, words = 5): string {
  const all = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = all.filter((word) => !COMMON.has(word) && word !== "s" && word !== "workdir");
  return [...new Set(telling.length > 0 ? telling : all)].slice(0, words).join("-").slice(0, 48).replace(/-$/, "");
}
