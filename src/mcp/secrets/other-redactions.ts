import { concealed, revealed, SECRET_PREFIX, type SecretValues } from "./placeholder.ts";

/** Each value doubles the ways to write a request, or more. */
const MAX_WAYS = 32;

/**
 * The other ways in which a request may have been stored, by a release or a config that hid more, less, or under other
 * names. They hold real secrets, and serve only to look a recording up.
 */
export function otherRedactions(stored: Buffer, values: SecretValues): Buffer[] {
  if (values.size === 0) return [];
  const text = stored.toString();
  const inJson = new Map<string, string>();
  for (const [placeholder, value] of values) {
    const written = JSON.stringify(value).slice(1, -1);
    if (text.includes(SECRET_PREFIX) || text.includes(written)) inJson.set(placeholder, written);
  }
  if (inJson.size === 0) return [];
  const plain = revealed(text, inJson);
  let ways: [placeholder: string, value: string][][] = [[]];
  for (const [placeholder, value] of inJson) {
    if (ways.length >= MAX_WAYS || !plain.includes(value)) continue;
    const free = ways.filter((way) => way.every(([, other]) => other !== value));
    ways = [...ways, ...free.map((way): typeof way => [...way, [placeholder, value]])];
  }
  const texts = new Set(ways.map((way) => concealed(plain, new Map(way))));
  return [...texts].filter((other) => other !== text).map((other) => Buffer.from(other));
}
