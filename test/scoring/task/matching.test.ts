import { describe, expect, it } from "vitest";
import { parseJson } from "../../../src/base/json/json.ts";
import { ArgumentMatch } from "../../../src/scoring/task/argument-match.ts";
import { searchFor, Wording } from "../../../src/scoring/task/wording.ts";

describe("a value in text", () => {
  it.each([
    ["1234.5", "It costs $1,234.50."],
    ["1,234.50", "total=1234.5"],
    ["1200", "north,1200,550"],
    ["120", "id,7,120,350"],
    ["1200", "1\u202f200 €"],
    ["1200", "1.2e3"],
    ["7,12", "5,7,12,9"],
    ["3 of 1200", "3.0 of 1,200"],
    ["0.5", "about .5 of it"],
    ["-5", "it fell to \u22125 degrees"],
    ["12", "pages 10-12"],
    ["total 1750 eur", "Total   **1,750.00**\nEUR"],
    ["Malmö", "MALMO\u0308"],
    ["Straße", "STRASSE"],
    ["12", "１２"],
    ["café", String.raw`{"name":"Caf\u00e9"}`],
    ['say "hi"', String.raw`"say \"hi\""`],
    ["a/b", String.raw`a\/b`],
    ["snake_case", String.raw`_snake\_case_`],
    ["new", String.raw`C:\new`],
    ["9007199254740993", "id 9,007,199,254,740,993"],
    ["2025-04-02", "due April 2nd, 2025"],
    ["16:00", "we shut at 4 PM."],
    ["00:30", "at 12.30 a.m."],
    ["3", "Three days"],
    ["2 April", "on Apr 2nd"],
    ["2 April", "due,2025-04-02,"],
    ["2025-04-02", "at 2025-04-02T10:00:00Z"],
  ])("finds %s in %s", (value, text) => expect(searchFor(value)(new Wording(text))).toBe(true));

  it.each([
    ["12", "3120"],
    ["12", "12.5"],
    ["12", "0.12"],
    ["234", "1,234"],
    ["1", "1,234"],
    ["5", "it is -5"],
    ["-5", "pages 3-5"],
    ["7", "agent 007"],
    ["23", "2*3"],
    ["2.4", "2.4.1"],
    ["INV-12", "INV-123"],
    ["snakecase", "snake_case"],
    ["9007199254740993", "9007199254740992"],
    ["2025-04-02", "April 20, 2025"],
    ["2025-04-02", "12 April 2025"],
    ["2 April", "April 20"],
    ["2 April", "2025-04-21"],
    ["16:00", "4 am"],
    ["16:00", "4:30 pm"],
    ["14:00", "12 pm"],
    ["3", "twenty-three"],
    ["3", "three hundred"],
    ["10", "often"],
    ["1", "no one"],
  ])("does not find %s in %s", (value, text) => expect(searchFor(value)(new Wording(text))).toBe(false));
});

it("looks through a very long row of numbers", () => {
  expect(searchFor("1,1,2")(new Wording("1,".repeat(100_000)))).toBe(false);
});

describe("an argument predicate", () => {
  const holds = (predicate, args, fair) => new ArgumentMatch(predicate, fair).mismatches(args).length === 0;
  const match = (must_match) => ({ must_match });
  const pairs = {
    pairs: [
      { from: "a", to: "b" },
      { from: "c", to: "d" },
    ],
  };

  it.each([
    ["extra arguments", { must_include: { a: 1 } }, { a: 1, b: 2 }, true, true],
    ["a missing argument", { must_include: { a: null } }, {}, false, false],
    ["another order of a list", { must_include: { a: [1, 2] } }, { a: [2, 1] }, false, false],
    ["an identifier's case", { must_include: { id: "Ab" } }, { id: "ab" }, false, false],
    ["a part of an identifier's case", match({ path: { contains: "Sales" } }), { path: "sales.csv" }, false, false],
    ["free text's case", match({ content: { contains: "North" } }), { content: "**NORTH**" }, true, false],
    ["another spelling of a path", { must_include: { path: "${workdir}/a/b" } }, { path: "./a/b" }, true, false],
    ["a path elsewhere", { must_include: { path: "${workdir}/b" } }, { path: "a/b" }, false, false],
    ["a folder's prefix", match({ path: { starts_with: "${workdir}/out/" } }), { path: "outer/x" }, false, false],
    [
      "a relative path in a folder",
      match({ path: { starts_with: "${workdir}/out/" } }),
      { path: "out/x" },
      true,
      false,
    ],
    ["part of a list's item", match({ paths: { contains: "a.csv" } }), { paths: ["/x/a.csv"] }, true, false],
    ["a whole leaf of a map", match({ a: { contains: "x" } }), { a: { b: ["x"] } }, true, true],
    ["a regex on any leaf", match({ a: { regex: "^y" } }), { a: ["x", "yes"] }, true, true],
    ["part of a number", match({ content: { contains: "175" } }), { content: "1750" }, false, true],
    ["an unquoted id", { must_include: { id: 42 } }, { id: "42" }, true, false],
    ["fields of one item", { must_include: { "pairs[].from": "c", "pairs[].to": "d" } }, pairs, true, true],
    ["fields of two items", { must_include: { "pairs[].from": "a", "pairs[].to": "d" } }, pairs, false, false],
    ["a name with a dot", { must_include: { "a.b": 1 } }, { "a.b": 1, a: { b: 2 } }, true, true],
    ["only allowed items", match({ "ids[]": { other_than: [1, 2] } }), { ids: [2, 1] }, false, false],
    ["one other item", match({ "ids[]": { other_than: [1, 2] } }), { ids: [2, 3] }, true, true],
    ["an inherited name", match({ constructor: { contains: "Object" } }), {}, false, false],
  ])("on %s", (_, predicate, args, fair, paper) => {
    expect([holds(predicate, args, true), holds(predicate, args, false)]).toEqual([fair, paper]);
  });

  it.each([true, false])("compares integers beyond 2^53 exactly (fair: %s)", (fair) => {
    const id = (digits) => parseJson(`{"id":${digits}}`);
    const predicate = { must_include: id("9007199254740993") };
    expect(holds(predicate, id("9007199254740993"), fair)).toBe(true);
    expect(holds(predicate, id("9007199254740992"), fair)).toBe(false);
  });
});

it("compares the numbers in equal free text by value, quoted in the task or not", () => {
  const equal = (wanted, content) =>
    new ArgumentMatch({ must_include: { content: wanted } }).mismatches({ content }).length === 0;
  for (const wanted of [1750, "1750"]) {
    expect(["1750\n", "1,750.00", "1750 or so", "-1750"].map((text) => equal(wanted, text))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  }
});
