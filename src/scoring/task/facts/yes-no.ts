import { type Token, tokensOf } from "./tokens.ts";

const YES = /^(?:yes|yep|yeah|true|ja|oui|si|sim|tak|evet|да|はい|是的?|네)$/;
const NO = /^(?:no|nope|false|nein|non|nao|nee|nej|nei|nie|hayir|нет|いいえ|不是|否|아니요)$/;
const NOT = /^(?:not|never|no|non|nicht|kein\p{L}{0,2}|pas|nao|niet|inte|ikke|nie|не)$/u;

/** What a text says if its first word is a yes or a no. */
export function yesOrNo(text: string): boolean | undefined {
  const first = /^[^\p{L}\p{N}]*(\p{L}+)(?![\p{L}\p{N}_]|-[\p{L}\p{N}]|\. ?\d)/u.exec(text.slice(0, 80))?.[1] ?? "";
  const word = tokensOf(first)
    .map(({ values }) => values[0]?.normalize("NFC"))
    .join("");
  // In "no idea", it is no answer.
  if (
    /^\W*no (?!(?:it|they|he|she|we|there|the|i|or)\b)\p{Ll}/iu.test(text.slice(0, 80)) &&
    /^\W*\w+ \p{Ll}/u.test(text)
  )
    return undefined;
  return YES.test(word) ? true : NO.test(word) ? false : undefined;
}

/** What a fact says if it is nothing but a yes or a no. */
export function asYesOrNo(fact: string): boolean | undefined {
  return /^\p{L}+[.!]?$/u.test(fact.trim()) ? yesOrNo(fact) : undefined;
}

/** Whether the words just before a token deny it. "No" denies only a plain word, since it may also mean "number". */
export function isDenied(plain: string, { start: at, text }: Token): boolean {
  const before = plain
    .slice(Math.max(0, at - 24), at)
    .toLowerCase()
    .replace(/(?:(?:yet|been|be) )+$/, "");
  if (/\bno $/.test(before) && !/^\p{Ll}+$/u.test(text)) return false;
  return /n['’]t $/.test(before) || NOT.test(/(\p{L}+) $/u.exec(before)?.[1]?.replace("ã", "a") ?? "");
}
