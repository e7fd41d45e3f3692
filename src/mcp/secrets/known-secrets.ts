import { outsidePlaceholders } from "./encodings.ts";
import { type Secret, spellingsOf } from "./secrets.ts";
import { escapeRegExp } from "./suspects.ts";

export const SECRET_PREFIX = "${secret:";

/** The values known to be secret, in all their spellings, each with its named placeholder. */
export class KnownSecrets {
  readonly placeholders = new Map<string, string>();
  readonly #namesakes = new Map<string, number>();
  #pattern: RegExp | undefined;

  add(secrets: readonly Secret[]): void {
    for (const { name, value } of secrets) {
      if (!value || this.placeholders.has(value)) continue;
      const count = (this.#namesakes.get(name) ?? 0) + 1;
      this.#namesakes.set(name, count);
      const placeholder = `${SECRET_PREFIX}${name.replace(/[^\w.-]/g, "_")}${count > 1 ? `.${count}` : ""}}`;
      for (const spelling of spellingsOf(value))
        if (!this.placeholders.has(spelling)) this.placeholders.set(spelling, placeholder);
      this.#pattern = undefined;
    }
  }

  /** `told` sees each placeholder on its way in. */
  hide(text: string, told: (placeholder: string) => string): string {
    if (this.placeholders.size === 0) return text;
    const longestFirst = (a: string, b: string): number => b.length - a.length;
    this.#pattern ??= new RegExp([...this.placeholders.keys()].sort(longestFirst).map(escapeRegExp).join("|"), "g");
    const pattern = this.#pattern;
    return outsidePlaceholders(text, (part) =>
      part.replace(pattern, (found) => told(this.placeholders.get(found) ?? found)),
    );
  }
}
