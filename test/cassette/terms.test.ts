import { expect, test } from "vitest";
import { keyTerm } from "../../src/cassette/terms.ts";

test("long keys that differ in one character anywhere have different terms", () => {
  const text = "Grüße, 世界 😀 and plain words. ".repeat(1200);
  const places = Array.from({ length: 1000 }, (_, n) => n * 37).filter((at) => at < text.length);
  const terms = places.map((at) => keyTerm(`${text.slice(0, at)}#${text.slice(at + 1)}`));
  expect(new Set([keyTerm(text), keyTerm(`${text}\0`), ...terms]).size).toBe(places.length + 2);
  expect(terms.every((term) => Number.isInteger(term) && term > 0 && term < 2 ** 47)).toBe(true);
});

test("a term does not depend on what was hashed before it", () => {
  const first = keyTerm("abcde");
  keyTerm("a longer text than that");
  expect(keyTerm("abcde")).toBe(first);
});
