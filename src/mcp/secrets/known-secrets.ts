import { outsidePlaceholders } from "./encodings.ts";
import { placeholderOf } from "./placeholder.ts";
import type { Secret } from "./secrets.ts";
import { spellingsOf } from "./spellings.ts";
import { escapeRegExp } from "./suspects.ts";

/** One way in which a secret may be written, and what stays on either side of its placeholder. */
interface Spelling {
  secret: Secret;
  placeholder: string;
  around: readonly [before: string, after: string];
}

/** The values known to be secret, in all their spellings, each with its named placeholder. */
export class KnownSecrets {
  readonly spellings = new Map<string, Spelling>();
  /** By every placeholder that a value has, or could have had under another name or other rules. */
  readonly values = new Map<string, string>();
  readonly #namesakes = new Map<string, number>();
  #pattern: RegExp | undefined;

  add(secrets: readonly Secret[]): void {
    for (const secret of secrets) {
      const { name, value, around: [before, after] = ["", ""] } = secret;
      if (!value || this.spellings.has(before + value + after)) {
        this.remember([secret]);
        continue;
      }
      const count = (this.#namesakes.get(name) ?? 0) + 1;
      this.#namesakes.set(name, count);
      const placeholder = placeholderOf(count > 1 ? `${name}.${count}` : name);
      this.values.set(placeholder, value);
      for (const [text, around] of waysToWrite(secret)) {
        if (!this.spellings.has(text)) this.spellings.set(text, { secret, placeholder, around });
      }
      this.#pattern = undefined;
    }
  }

  /** Notes what a placeholder would stand for, and hides nothing. */
  remember(named: readonly Secret[]): void {
    for (const { name, value } of named) {
      if (value && !this.values.has(placeholderOf(name))) this.values.set(placeholderOf(name), value);
    }
  }

  /** `choose` gives the placeholder to write, which need not be the named one. */
  hide(text: string, choose: (placeholder: string, secret: Secret) => string): string {
    if (this.spellings.size === 0) return text;
    const longestFirst = (a: string, b: string): number => b.length - a.length;
    this.#pattern ??= new RegExp([...this.spellings.keys()].sort(longestFirst).map(escapeRegExp).join("|"), "g");
    const pattern = this.#pattern;
    return outsidePlaceholders(text, (part) =>
      part.replace(pattern, (found) => {
        const spelling = this.spellings.get(found);
        return spelling ? spelling.around.join(choose(spelling.placeholder, spelling.secret)) : found;
      }),
    );
  }
}

function waysToWrite({ value, around }: Secret): [text: string, around: Spelling["around"]][] {
  if (!around) return spellingsOf(value).map((text) => [text, ["", ""]]);
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  return [String, escaped, encodeURIComponent].flatMap((write) =>
    [value, encodeURIComponent(Buffer.from(value).toString())].map((inner): [string, Spelling["around"]] => {
      const [before = "", middle, after = ""] = [around[0], inner, around[1]].map((text) =>
        write(`${Buffer.from(text)}`),
      );
      return [before + middle + after, [before, after]];
    }),
  );
}
