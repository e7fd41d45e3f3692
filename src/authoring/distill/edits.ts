/** What is required of a call that replaces one piece of text by another. */
import type { Exchange } from "../../cassette/records.ts";
import { Wording } from "../../scoring/task/wording.ts";
import type { Constraint } from "./constraint.ts";
import type { Argument } from "./roles.ts";
import { type Sources, searchForWhole } from "./sources.ts";
import { termsIn } from "./terms.ts";
import { contentWords } from "./words.ts";

/** An edit that adds no word, as when a box is ticked: the line that the prompt names, and the mark that it gets. */
export function onMarking(given: readonly Argument[], sources: Sources): Constraint[] {
  const [locator, replacement] = ["locator", "prose"].map((wanted) => given.find(({ role }) => role === wanted));
  if (!locator || !replacement) return [];
  const before = String(locator.value);
  const [mark, ...more] = String(replacement.value)
    .split(/\s+/)
    .filter((token) => !before.includes(token));
  const words = contentWords(before);
  const isNamed = words.some((word) => sources.inPrompt(word));
  if (mark === undefined || more.length > 0 || /[\p{L}\p{N}]{2}|\d/u.test(mark) || !isNamed) return [];
  return [
    { argument: locator.path, about: "replaced", matcher: { regex: `(?i)${words.join("|")}` } },
    { argument: replacement.path, about: "content", matcher: { contains: mark } },
  ];
}

/** An edit is aimed at the value that it replaces. How much text around that it quotes is its own choice. */
export function onReplaced(given: readonly Argument[], call: Exchange, sources: Sources): Constraint[] {
  const locator = given.find(({ role }) => role === "locator");
  if (!locator) return [];
  const replacement = new Wording(
    given.flatMap(({ role, value }) => (role === "prose" ? String(value) : [])).join("\n"),
  );
  const old = termsIn(String(locator.value)).find(
    ({ text, doubtful }) =>
      !doubtful && !searchForWhole(text)(replacement) && (sources.inPrompt(text) || sources.teller(text, call.seq)),
  );
  return old ? [{ argument: locator.path, about: "replaced", matcher: { contains: old.text } }] : [];
}
