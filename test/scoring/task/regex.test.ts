import { expect, it } from "vitest";
import { backtracker } from "../../../src/scoring/task/regex/backtracker.ts";
import { regexOf } from "../../../src/scoring/task/regex/regex.ts";
import { parseRegex } from "../../../src/scoring/task/regex/syntax.ts";
import { seeded } from "../../support/random.ts";

const { raw } = String;

it.each([
  ["(?i)^select", "SELECT 1", "x select"],
  ["(?i:a)b", "Ab", "AB"],
  [raw`(?P<w>\w+) (?P=w)\b`, "the the", "the then"],
  [raw`(a|b)\1`, "abb", "aba"],
  [raw`\Aab\Z`, "ab", "ab\n"],
  ["b$", "ab\n", "ab\n\n"],
  ["(?m)^b$", "a\nb\nc", "ab"],
  ["(?s)a.b", "a\nb", "ab"],
  ["(?x) a \\  b # note", "a b", "ab"],
  ["^a{,2}b", "aab", "aaab"],
  ["a{x}[]]", "a{x}]", "a]"],
  [raw`^\w+$`, "Öberg", "Ö-berg"],
  [raw`(?a)^\w+$`, "Oberg", "Öberg"],
  [raw`\bberg`, "ö berg", "öberg"],
  [raw`^[^\W\d]+$`, "aé", "a1"],
  [raw`(?<!\d)12(?!\d)`, "a12b", "3120"],
  ["^(?=.*north)(?=.*1750)", "1750 north", "north"],
  ["^(?>a+)b|^c++c", "aab", "ccc"],
  ["^(<)?a(?(1)>|!)$", "<a>", "<a!"],
  [raw`\x41\u00e9\101\-`, "AéA-", "AeA-"],
  ["^.$", "😀", "ab"],
])("reads /%s/ as Python does", (source, yes, no) => {
  const { search, problem } = regexOf(source);
  expect([problem, search(yes), search(no)]).toEqual([undefined, true, false]);
});

it.each([
  "(",
  "a)",
  "[a",
  "*a",
  "a**",
  raw`\q`,
  "[z-a]",
  raw`\2`,
  "(?<=a+)b",
  "(?P=x)",
  "(".repeat(5000),
  "(a{999}){999}(?=b)",
])("says what is wrong with an invalid regex (%#)", (source) => {
  expect(regexOf(source).problem).toBeTruthy();
  expect(regexOf(source).search("aab")).toBe(false);
});

it("answers a pattern that makes backtracking explode, or gives up where it cannot", () => {
  const text = `${"a".repeat(5000)}!`;
  expect(regexOf("^(a+)+$").search(text)).toBe(false);
  expect(regexOf("^(?=a)(a+)+$").search(text)).toBeNull();
});

it("looks ahead over a long text", () => {
  expect(regexOf("(?s)^(?=.*end)").search(`${"word ".repeat(100_000)}end`)).toBe(true);
});

it("agrees with JavaScript's engine on random patterns that both read alike", () => {
  const { pick, below } = seeded(5);
  const some = (make, most) => Array.from({ length: 1 + below(most) }, make);
  const atom = (depth) =>
    depth > 0 && below(3) === 0 ? `(?:${choice(depth - 1)})` : pick(["a", "b", ".", "[ab]", "[^a]", raw`\w`]);
  const piece = (depth) =>
    depth > 0 && below(6) === 0
      ? pick([`(?=${choice(0)})`, `(?!${choice(0)})`, "(?<=a)", "(?<!b)", "^", "$", raw`\b`])
      : atom(depth) + pick(["", "", "*", "+", "?", "*?", "{2}", "{1,2}"]);
  const choice = (depth) => some(() => some(() => piece(depth), 3).join(""), 2).join("|");
  for (let round = 0; round < 400; round++) {
    const source = choice(2);
    const bounded = backtracker(parseRegex(source));
    for (const text of some(() => some(() => pick(["a", "b", " "]), 6).join(""), 6)) {
      const wanted = new RegExp(source).test(text);
      expect([regexOf(source).search(text), bounded(text)], `/${source}/ on "${text}"`).toEqual([wanted, wanted]);
    }
  }
});
