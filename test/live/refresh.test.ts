import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerDiff } from "../../src/live/answer-diff.ts";
import { refresh } from "../../src/live/refresh.ts";
import { sameAnswer } from "../../src/live/same-answer.ts";
import { loadConfig } from "../../src/suite/config/config.ts";
import { jsonLines, reprise } from "../support/cli.ts";
import { FS, makeSuite, recordTake, replayed, type Step, takesOf } from "../support/live-suite.ts";
import { notesSuite, toolsIn } from "../support/notes-suite.ts";
import { scratch } from "../support/paths.ts";

const TAKE: Step[] = [
  ["own.put_note", { id: "c", value: "sea" }],
  ["own.list_notes"],
  ["shared.list_notes"],
  ["shared.get_note", { id: "x" }],
  ["shared.put_note", { id: "z", value: "zed" }],
  ["shared.get_note", { id: "z" }],
  ["shared.read_size"],
];

async function statuses(suite, options = {}) {
  const found = [];
  const onComparison = ({ server, tool = "tools", status }) => found.push(`${server}.${tool} ${status}`);
  await refresh({ ...suite, config: await loadConfig(suite.dir), onComparison, ...options });
  return found;
}

test("repeats writes only in the sandbox, and skips what a write that stays has outdated", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [["shared.get_and_count"], ...TAKE]);
  suite.forget();
  expect(await statuses(suite)).toEqual([
    "shared.tools identical",
    "shared.get_and_count skipped",
    "own.tools identical",
    "own.put_note identical",
    "own.list_notes identical",
    "shared.list_notes skipped",
    "shared.get_note identical",
    "shared.put_note skipped",
    "shared.get_note identical",
    "shared.read_size skipped",
  ]);
  expect(toolsIn(suite.reached("shared"))).toEqual(["get_note"]);
});

test("tells a changed schema from a tool that is gone", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [["own.get_note", { id: "a" }], ["own.list_notes"], ["own.read_size"]]);
  suite.release("new-option", "no-list");
  expect(await statuses(suite)).toEqual([
    "own.tools schema_changed",
    "own.get_note schema_changed",
    "own.list_notes broken",
    "own.read_size identical",
  ]);
});

test("drift exits 1 with a diff and changes nothing; --update adds a take in a new world, and then all is well", async () => {
  const suite = await notesSuite();
  await recordTake(suite, TAKE, { name: "first" });
  suite.setShared({ x: "changed\u001b[2J", z: "zed" });
  const before = readFileSync(suite.cassette);
  const run = (...flags) =>
    reprise(["refresh", suite.cassette, "--config", join(suite.dir, "reprise.yaml"), "--rate", "1000", ...flags]);

  const drifted = await run();
  expect(drifted.code).toBe(1);
  expect(drifted.stdout).toMatch(/drifted +shared.get_note \{"id":"x"\}\n +-ex\n +\+changed\\u001b\[2J\n/);
  expect(drifted.stdout).toMatch(/^shared +2 +1 +0 +0 +3$/m);
  expect(readFileSync(suite.cassette).equals(before)).toBe(true);

  const updated = await run("--update", "--json");
  expect(updated.code).toBe(0);
  expect(jsonLines(updated.stdout)).toContainEqual(
    expect.objectContaining({ take: "first", tool: "get_note", status: "drifted" }),
  );
  const [first, second, ...others] = takesOf(suite.cassette);
  expect([second.name, second.world === first.world, others]).toEqual(["first-refresh-1", false, []]);
  expect(await replayed(suite, TAKE.slice(3, 6))).toEqual(["exact: changed\u001b[2J", "exact: Saved z", "exact: zed"]);
  expect(await replayed(suite, [TAKE[3]], { from: "first" })).toEqual(["exact: ex"]);
  expect((await statuses(suite)).join()).not.toContain("drifted");
});

test("a server that does not start exits 4, the others are still compared, and --update adds nothing", async () => {
  const suite = await notesSuite();
  await recordTake(suite, TAKE);
  const servers = {
    ...suite.config.servers,
    own: { command: process.execPath, args: ["-e", "console.error('no licence'); process.exit(1)", "${workdir}"] },
  };
  writeFileSync(join(suite.dir, "reprise.yaml"), JSON.stringify({ servers }));
  const { code, stdout } = await reprise(["refresh", suite.dir, "--update", "--rate", "1000"]);
  expect(code).toBe(4);
  expect(stdout).toMatch(/broken +own tools\/list\n.*no licence.*identical +shared.get_note/s);
  expect(takesOf(suite.cassette)).toHaveLength(1);
});

test("the real filesystem server's paths and file times are no drift, but a changed file is", async () => {
  const suite = await makeSuite({ servers: { fs: FS }, sandbox: { copy: "world" } }, { "world/a.txt": "one" });
  await recordTake(suite, [
    ["fs.list_allowed_directories"],
    ["fs.get_file_info", { path: "${workdir}/a.txt" }],
    ["fs.read_text_file", { path: "a.txt" }],
  ]);
  writeFileSync(join(suite.dir, "world/a.txt"), "two");
  expect((await statuses(suite)).map((line) => line.split(" ")[1])).toEqual([
    "identical",
    "identical",
    "identical",
    "drifted",
  ]);
});

test("only a time that each side tells from its own clock is passed over", () => {
  const then = Date.parse("2025-03-01T10:00:00Z");
  const same = (before, after, copied = false) =>
    sameAnswer({ at: before }, { at: after }, { recordedFrom: then, recordedTo: then, copied });
  expect(same("2025-03-01T10:00:02Z", new Date().toISOString())).toBe(true);
  expect(same(then, Date.now())).toBe(true);
  expect(same("2024-01-01T10:00:00Z", new Date().toISOString(), true)).toBe(false);
  expect(same("2025-03-01T10:00:02Z", "2025-03-01T10:00:03Z", true)).toBe(false);
});

test("two sandboxes' ids are no difference", () => {
  const [then, now] = ["0", "f"].map((digit) => ({ database: `reprise_${digit.repeat(16)}` }));
  expect(sameAnswer(then, now, { recordedFrom: 0, recordedTo: 0, copied: true })).toBe(true);
});

test("a diff of one long line shows the part that changed", () => {
  const answer = (word) => ({ content: [{ type: "text", text: `${"a".repeat(5000)} ${word} ${"b".repeat(5000)}` }] });
  expect(answerDiff(answer("old"), answer("new"))).toEqual([
    expect.stringMatching(/^-…a+ old b+…$/),
    expect.stringMatching(/^\+…a+ new b+…$/),
  ]);
});

test("a read is still compared when a later write only copied its text elsewhere", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "sales.csv"), "north,1200");
  const suite = await makeSuite({ servers: { fs: { ...FS, args: [FS.args[0], folder] } } });
  await recordTake(suite, [
    ["fs.read_text_file", { path: "sales.csv" }],
    ["fs.write_file", { path: "total.txt", content: "1200" }],
  ]);
  expect(await statuses(suite, { rate: 1000 })).toEqual([
    "fs.tools identical",
    "fs.read_text_file identical",
    "fs.write_file skipped",
  ]);
});
