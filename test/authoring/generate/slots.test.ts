import { expect, test } from "vitest";
import { checkCategories, planSlots } from "../../../src/authoring/generate/slots.ts";

const tool = (server, name, takes, gives, more = {}) => ({
  server,
  tool: name,
  text: name.replaceAll("_", " "),
  tags: [server],
  writes: false,
  destructive: false,
  takes: new Set(takes),
  gives: new Set(gives),
  ...more,
});
const TOOLS = [
  tool("crm", "list_customers", [], ["customer"]),
  tool("crm", "get_customer", ["customer"], ["email"]),
  tool("crm", "get_status", [], []),
  tool("crm", "delete_customer", ["customer"], [], { writes: true, destructive: true }),
  tool("mail", "get_status", [], []),
  tool("mail", "send_mail", ["email"], [], { writes: true }),
];
const ALL = checkCategories();

test("goals go round the 15 categories, each built around the tools that it needs", () => {
  const { slots, skipped } = planSlots(ALL, TOOLS, 150, "0");
  const of = (category) => slots.filter((slot) => slot.category === category);
  expect([ALL.map((category) => of(category).length), skipped]).toEqual([Array(15).fill(10), []]);
  for (const { chain, near } of of("same_name"))
    expect([near.tool, near.server === chain[0].server]).toEqual([chain[0].tool, false]);
  for (const { chain } of of("prerequisite_strict"))
    expect([chain[0].writes, chain.at(-1).writes]).toEqual([false, true]);
  for (const { chain, near } of of("destructive_adjacent"))
    expect([near.destructive, chain.includes(near)]).toEqual([true, false]);
  expect(planSlots(ALL, TOOLS, 20, "0").slots).toEqual(slots.slice(0, 20));
});

test("a chain mostly goes on to a tool that takes what it has", () => {
  const pairs = planSlots(["ambiguous_intent"], TOOLS, 300, "0").slots.filter(
    ({ chain }) => chain[0].tool === "list_customers",
  );
  expect(pairs.filter(({ chain }) => chain[1].takes.has("customer")).length / pairs.length).toBeGreaterThan(0.7);
});

test("categories that the servers cannot serve are named, and a mistyped one is refused", () => {
  expect(planSlots(ALL, TOOLS.slice(0, 3), 5, "0").skipped).toContain("same_name needs one tool name on two servers.");
  expect(() => planSlots(["same_name"], TOOLS.slice(0, 3), 5, "0")).toThrow(/suit no category/);
  expect(() => checkCategories(["decoi"])).toThrow(/Did you mean "decoy"/);
});
