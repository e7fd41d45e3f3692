import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { alignCalls } from "../../../src/apps/diff/align-calls.ts";
import { pairTakes } from "../../../src/apps/diff/pair-takes.ts";
import { CassetteWriter, writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { jsonLines, reprise } from "../../support/cli.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { scratch } from "../../support/paths.ts";

function cassetteOf(...calls) {
  const path = join(scratch(), "calls.cassette");
  writeCassette(path, (cassette) => {
    const take = madeUpTake(cassette);
    for (const [tool, args] of calls) take.call(tool, args, "ok");
  });
  return path;
}

test("diff shows where long arguments part, and exits 1 only on a difference", async () => {
  const write = (total) => ["write", { path: "a", text: `${"\u001b long ".repeat(40)}${total}` }];
  const a = cassetteOf(["read", { x: 1, y: 2 }], write(1750));
  const swapped = cassetteOf(write(1750), ["read", { y: 2, x: 1 }]);
  const wrong = cassetteOf(["read", { x: 1, y: 2 }], write(1200), ["drop", {}]);
  const [strict, any, text, json] = await Promise.all(
    [[swapped], [swapped, "--order", "any"], [wrong], [wrong, "--json"]].map((more) => reprise(["diff", a, ...more])),
  );
  expect([strict, any, text, json].map(({ code }) => code)).toEqual([1, 0, 1, 1]);
  expect(text.stdout).toMatch(/\| s\.write .*\n +text: ….*1750" +text: ….*1200"\n +> s\.drop/);
  expect(text.stdout).not.toContain("\u001b");
  expect(jsonLines(json.stdout)).toMatchObject([
    { take_a: "take-1", status: "changed", a: { tool: "write" }, b: { tool: "write" } },
    { status: "only_b", a: null, b: { tool: "drop" } },
  ]);
});

test("an alignment holds every call once, and is all the same only for equal takes", () => {
  const calls = fc
    .array(fc.tuple(fc.constantFrom("x", "y"), fc.nat(1)), { maxLength: 5 })
    .map((list) => list.map(([tool, n], seq) => ({ seq, server: "s", method: "tools/call", tool, arguments: { n } })));
  const property = fc.property(calls, calls, fc.constantFrom("strict", "any"), (a, b, order) => {
    const pairs = alignCalls(a, b, order);
    const side = (name) => pairs.flatMap((pair) => pair[name] ?? []).sort((x, y) => x.seq - y.seq);
    const keys = (list) => list.map(({ tool, arguments: { n } }) => tool + n);
    const text = (list) => String(order === "any" ? keys(list).sort() : keys(list));
    expect([side("a"), side("b"), pairs.every(({ status }) => status === "same")]).toEqual([a, b, text(a) === text(b)]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("takes pair by attempt between runs, and by source between a cassette and its log", () => {
  const fileOf = (...takes) => {
    const cassette = CassetteWriter.inMemory();
    for (const [name, from] of takes)
      cassette.startTake({ name, taskId: "t", origin: from ? "replay" : "record", meta: from ? { from } : {} });
    return cassette;
  };
  const names = (...args) => pairTakes(...args).map((pair) => pair.map((take) => take?.name ?? "-").join(" "));
  const [suite, run] = [fileOf(["first"], ["unused"]), fileOf(["t#1", "first"], ["t#2.2", "first"])];
  expect(names(run, fileOf(["t#2", "first"], ["t#3", "first"]))).toEqual(["t#2.2 t#2", "- t#3", "t#1 -"]);
  expect(names(suite, run)).toEqual(["first t#1", "first t#2.2"]);
  const local = fileOf(["t#1"], ["t#2"]);
  expect(names(local, suite, [], [undefined, () => "first"])).toEqual(["t#1 first", "t#2 first"]);
  expect(names(run, suite, ["t#1"])).toEqual(["t#1 first"]);
  expect(names(suite, suite, ["first", "unused"])).toEqual(["first unused"]);
  expect(() => names(suite, run, ["nope"])).toThrow(/no take named "nope"/);
});
