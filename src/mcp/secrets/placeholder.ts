export const SECRET_PREFIX = "${secret:";

/** One capturing group, so that a split keeps the placeholders. */
export const PLACEHOLDERS = /(\$\{secret:[^}]*\})/g;

/** A placeholder for a secret that has no name: the kind, then its number in order of appearance. */
export const NUMBERED_PLACEHOLDER = /\$\{secret:([a-z-]+)#(\d+)\}/g;

/** What each placeholder stands for. It is only ever held in memory. */
export type SecretValues = ReadonlyMap<string, string>;

export function placeholderOf(name: string): string {
  return `${SECRET_PREFIX}${name.replace(/[^\w.#-]/g, "_")}}`;
}

export function nameOfPlaceholder(placeholder: string): string {
  return placeholder.slice(SECRET_PREFIX.length, -1);
}

/** The text with each placeholder that `values` has put back. */
export function revealed(text: string, values: SecretValues): string {
  return text.includes(SECRET_PREFIX) ? text.replace(PLACEHOLDERS, (found) => values.get(found) ?? found) : text;
}

/** The text with each of the values replaced, the longest first. */
export function concealed(text: string, values: SecretValues): string {
  return [...values]
    .sort(([, a], [, b]) => b.length - a.length)
    .reduce(
      (result, [placeholder, value]) =>
        result
          .split(PLACEHOLDERS)
          .map((part, index) => (index % 2 ? part : part.replaceAll(value, () => placeholder)))
          .join(""),
      text,
    );
}
