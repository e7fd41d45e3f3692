import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportSource } from "../../../src/authoring/export/export.ts";
import { importSuite } from "../../../src/authoring/import/import.ts";
import { CassetteWriter } from "../../../src/cassette/cassette-writer.ts";
import { openSource } from "../../../src/suite/pack/open-source.ts";
import { contents, shopSuite } from "../../suite/pack/packing.ts";
import { reprise } from "../../support/cli.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { scratch } from "../../support/paths.ts";
import { imported } from "../import/importing.ts";

const ODD = [
  '{"id":9007199254740993,"result":{"__proto__":{"a":1},"b":"\u2028\\ud800","c":null}}',
  '{ "id": 1.0, "result": {"2":0,"1":"\\u00e9"} }\r',
  `${"[".repeat(5000)}${"]".repeat(5000)}`,
  "",
  Buffer.of(0xff, 0, 10),
];

test("the text form gives back every byte and id, and is the same each time", async () => {
  const suite = shopSuite({}, (_, cassette) => {
    const dropped = madeUpTake(cassette).call("get", {}, "gone").take;
    const { take } = madeUpTake(cassette, { shared: true });
    for (const odd of ODD)
      cassette.append({
        take: take.id,
        connection: 0,
        exchange: 0,
        kind: "noise",
        bytes: Buffer.from(odd),
        note: { source: 3 },
      });
    cassette.dropTakes([dropped]);
  });
  const cwd = scratch();
  const codes = [];
  for (const args of [
    ["export", "jsonl", suite, "--out", "a.jsonl"],
    ["import", "jsonl", "a.jsonl", "--out", "b.cassette"],
    ["export", "jsonl", "b.cassette", "--out", "b.jsonl"],
  ]) {
    codes.push((await reprise(args, { cwd })).code);
  }
  const text = readFileSync(join(cwd, "a.jsonl"), "utf8");
  expect([codes, readFileSync(join(cwd, "b.jsonl"), "utf8")]).toEqual([[0, 0, 0], text]);
  expect(text).toContain('"json":{"id":9007199254740993,"result":{"__proto__":{"a":1},"b":"\\u2028\\ud800"');
  const original = contents(join(suite, "suite.cassette"));
  expect(contents(join(cwd, "b.cassette"))).toEqual(original);

  const checkedOut = await imported("jsonl", { "a.jsonl": `\ufeff${text.replaceAll("\n", "\r\n")}` });
  expect([contents(checkedOut.paths.cassette), checkedOut.config.servers]).toEqual([original, { s: {} }]);
  const edited = await imported("jsonl", { "a.jsonl": `${text}<<<<<<< HEAD\n${text.split("\n")[1]}\n` });
  expect(edited.skipped).toEqual([
    expect.stringMatching(/:16: it is not valid JSON/),
    expect.stringMatching(/:17: take 1 comes after 3/),
  ]);
  await expect(imported("jsonl", { "a.jsonl": text.replace('"format":2', '"format":3') })).rejects.toThrow(
    /format 3.*Upgrade/,
  );
  const event = { type: "message", id: 99, take: 1, connection: 0, kind: "event", exchange: 0, at: 0, text: "?" };
  expect((await imported("jsonl", { "a.jsonl": text + JSON.stringify(event) })).skipped[0]).toMatch(
    /event with no type/,
  );
  await expect(imported("jsonl", { "a.jsonl": "{}" })).rejects.toThrow(/does not start with/);
});

test("an imported cassette takes in no WAL of the one that it replaces, and a live writer's is not replaced", async () => {
  const [source, text, live] = [await openSource(shopSuite()), join(scratch(), "a.jsonl"), scratch()];
  await exportSource("jsonl", source, { out: text });
  const importInto = (folder) => importSuite("jsonl", [text], { out: join(folder, "a.cassette"), force: true });
  const writer = CassetteWriter.open(join(live, "a.cassette"));
  madeUpTake(writer).call("get", {}, "of the old cassette");
  const [killed, deleted] = [scratch(), scratch()];
  for (const folder of [killed, deleted]) cpSync(live, folder, { recursive: true });
  rmSync(join(deleted, "a.cassette"));
  await expect(importInto(live).finally(() => writer.close())).rejects.toThrow(/another process is writing/);
  for (const folder of [killed, deleted]) {
    await importInto(folder);
    expect(contents(join(folder, "a.cassette"))).toEqual(contents(source.cassette));
  }
});
