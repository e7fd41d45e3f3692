import { outside, type Rewrite, rewriteEncoded } from "../../mcp/secrets/encodings.ts";
import { escapeRegExp } from "../../mcp/secrets/gate.ts";
import { hasPhoneLayout, replaceNumbers } from "./phone-numbers.ts";

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** A task's regular expression writes the same address with `\.` and `\+`, perhaps after `\b`. */
const EMAIL =
  /(?:(?<![\p{L}\p{N}_.+-])(?!(?<=\\)[bnrt])|(?<=\\[bnrt]))((?:[\p{L}\p{N}_.+'-]|\\[.+-]){0,64})@((?:[a-z\d-]{1,63}\\?\.){1,8}[a-z]{2,24})\b/giu;
/** `git@host` is a login, and `logo@2x.png` a file. */
const NOT_AN_ADDRESS = /^git@|\.(?:png|jpe?g|gif|svg|webp|js|css|json)$|@domain\d+\.example(?:\.|$)/i;
/** In a hash, a UUID or long base64, the letters of a name are chance, and replacing them would break the data. */
const LONG_BASE64 = /(?<![a-z\d+/])(?:(?:[a-z\d+/]{64,76}\r?\n){3,10000}|[a-z\d+/]{256}[a-z\d+/]*)/;
const HASH = /\b(?:[\da-f]{20}[\da-f]*|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/;
const OPAQUE = new RegExp(`(${LONG_BASE64.source}|${HASH.source})`, "i");
const SYLLABLES = ["ba", "de", "fi", "go", "hu", "ka", "le", "mi", "no", "pu", "ra", "se", "ti", "vo", "za", "lu"];
/** A lower-case word shorter than this is more often a word than a name: will, mark, max. */
const DISTINCT_LENGTH = 5;

/** Gives each original the next free stand-in. They follow the order of appearance, so none can be traced back. */
class Series {
  readonly given = new Map<string, string>();
  /** What the suite already says, such as the stand-ins of an earlier run. */
  readonly taken = new Set<string>();
  readonly #nth: (index: number) => string;
  #next = 1;

  constructor(nth: (index: number) => string) {
    this.#nth = nth;
  }

  for(original: string): string {
    let standIn = this.given.get(original);
    while (standIn === undefined || (!this.given.has(original) && this.taken.has(standIn))) {
      standIn = this.#nth(this.#next++);
    }
    this.given.set(original, standIn);
    return standIn;
  }
}

/** Replaces e-mail addresses, phone numbers and listed names, each by one stand-in everywhere. */
export class StandIns {
  readonly #people = new Series((index) => `person${index}`);
  readonly #domains = new Series((index) => `domain${index}.example`);
  /** No exchange is numbered 000. */
  readonly #phones = new Series((index) => String(index).padStart(7, "0"));
  readonly #words = new Series(madeUpWord);
  /** Each word of a listed name, and whether it is replaced in lower case too. */
  readonly #listed = new Map<string, boolean>();
  readonly #names: RegExp | undefined;
  readonly #seenPhones = new Set<string>();
  readonly #seenDomains = new Set<string>();

  constructor(names: readonly string[]) {
    const patterns = new Set<string>();
    for (const name of names) {
      const words = name.normalize().toLowerCase().match(WORD) ?? [];
      if (words.length > 1) patterns.add(words.map(escapeRegExp).join("[^\\p{L}\\p{N}]{0,3}"));
      for (const word of words.filter((one) => words.length === 1 || one.length > 1)) {
        this.#listed.set(word, this.#listed.get(word) || words.length === 1 || word.length >= DISTINCT_LENGTH);
        patterns.add(escapeRegExp(word));
      }
    }
    // Scripts without spaces have no word boundary. In a regular expression, `\b` may stand before a name.
    const letter = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}]`;
    // macOS spells the accents in a file's name as marks of their own.
    for (const pattern of [...patterns]) patterns.add(pattern.normalize("NFD"));
    const any = [...patterns].sort((a, b) => b.length - a.length).join("|");
    const bounded = String.raw`(?:(?<!${letter})|(?<=\\[bnt])|(?!${letter}))(?:${any})(?:(?!${letter})|(?<!${letter}))`;
    this.#names = any ? new RegExp(bounded, "giu") : undefined;
  }

  get counts(): { addresses: number; phones: number; names: number } {
    return { addresses: this.#people.given.size, phones: this.#phones.given.size, names: this.#words.given.size };
  }

  /** Show it every text first. A number that is a phone's in one place is then replaced in any layout. */
  readonly learn: Rewrite = (text) =>
    rewriteEncoded(text, (view) => {
      for (const [found, local, domain = ""] of view.includes("@") ? view.matchAll(EMAIL) : []) {
        this.#people.taken.add(plainly(local ?? ""));
        this.#domains.taken.add(plainly(domain));
        if (local && !NOT_AN_ADDRESS.test(plainly(found))) this.#seenDomains.add(plainly(domain));
      }
      replaceNumbers(view, (written) => {
        if (!hasPhoneLayout(written)) return undefined;
        const digits = written.replace(/\D/g, "");
        this.#phones.taken.add(digits.slice(-7));
        this.#seenPhones.add(digits.slice(-9));
        return written;
      });
      for (const [word] of view.matchAll(/x(?:[a-z][aeiou]){2,}n/gi)) this.#words.taken.add(word.toLowerCase());
      return view;
    });

  readonly replace: Rewrite = (text) =>
    rewriteEncoded(text, (view) => {
      const mailed = view.includes("@") ? view.replace(EMAIL, (...parts) => this.#address(...parts)) : view;
      const dialled = replaceNumbers(mailed, (found) => this.#phone(found));
      const names = this.#names;
      return names ? outside(OPAQUE, dialled, (part) => part.replace(names, (found) => this.#name(found))) : dialled;
    });

  /** A checkpoint may ask for just `@domain`. */
  #address(found: string, ...[written = "", domain = ""]: string[]): string {
    // A file that is named after an address adds its own ending.
    const [, shorter = "", ending = ""] = /^(.*?)(\\?\.\w+)$/.exec(domain) ?? [];
    if (this.#seenDomains.has(plainly(shorter)))
      return this.#address(`${written}@${shorter}`, written, shorter) + ending;
    if (NOT_AN_ADDRESS.test(plainly(found)) || !this.#seenDomains.has(plainly(domain))) return found;
    const quotes = /^'*/.exec(written)?.[0] ?? "";
    const local = plainly(written.slice(quotes.length));
    const host = this.#domains.for(plainly(domain));
    return `${quotes}${local && this.#people.for(local)}@${domain.includes("\\") ? host.replace(".", "\\.") : host}`;
  }

  /** The last seven digits change. The layout stays, and with it the country and area. */
  #phone(found: string): string | undefined {
    const digits = found.replace(/\D/g, "");
    // Bare digits need no layout, but an id that merely ends like a known number is longer than any number.
    const fits = hasPhoneLayout(found) || digits.length <= 12;
    if (!fits || !this.#seenPhones.has(digits.slice(-9))) return undefined;
    if (digits.slice(-7).startsWith("000")) return found;
    const standIn = digits.slice(0, -7) + this.#phones.for(digits.slice(-7));
    let index = 0;
    return found.replace(/\d/g, () => standIn.charAt(index++));
  }

  /** Word by word, so that "Ada", "Lovelace, Ada" and "ada_lovelace" still name one person. */
  #name(found: string): string {
    if (this.#listed.get(found) === false && found !== found.toUpperCase()) return found;
    return found.replace(WORD, (word) => {
      const standIn = this.#words.for(word.normalize().toLowerCase());
      if (word === word.toLowerCase()) return standIn;
      return word === word.toUpperCase() ? standIn.toUpperCase() : standIn.charAt(0).toUpperCase() + standIn.slice(1);
    });
  }
}

function plainly(text: string): string {
  return text.replaceAll("\\", "").toLowerCase();
}

/** Letters only, so that no check for a number finds one in it. */
function madeUpWord(index: number): string {
  const digits = [...(index * 37).toString(16).padStart(2, "0")];
  return `x${digits.map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join("")}n`;
}
