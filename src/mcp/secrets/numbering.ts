import { NUMBERED_PLACEHOLDER, placeholderOf, SECRET_PREFIX } from "./placeholder.ts";

/** Gives each secret that has no name the next number of its kind. No hash of it is stored, so the order is all there is. */
export class Numbering {
  readonly #given = new Map<string, string>();
  readonly #last = new Map<string, number>();

  /** Numbers that the text already uses stand for other secrets than new ones will. */
  notice(text: string): void {
    for (const [, kind = "", number] of text.includes(SECRET_PREFIX) ? text.matchAll(NUMBERED_PLACEHOLDER) : []) {
      this.#last.set(kind, Math.max(Number(number), this.#last.get(kind) ?? 0));
    }
  }

  of(kind: string, value: string): string {
    let placeholder = this.#given.get(value);
    if (!placeholder) {
      const number = (this.#last.get(kind) ?? 0) + 1;
      placeholder = placeholderOf(`${kind}#${number}`);
      this.#last.set(kind, number);
      this.#given.set(value, placeholder);
    }
    return placeholder;
  }
}
