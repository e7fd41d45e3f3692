import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { breaksTool } from "../../src/live/breaking.ts";
import { Extender } from "../../src/live/extend.ts";
import { refresh } from "../../src/live/refresh.ts";
import { withoutFields } from "../../src/live/varying-fields.ts";
import { widen } from "../../src/live/widen.ts";
import { Library } from "../../src/replay/library.ts";
import { loadConfig, rulesOf } from "../../src/suite/config/config.ts";
import { reprise } from "../support/cli.ts";
import { recordTake, replayAgent, replayed } from "../support/live-suite.ts";
import { BIN } from "../support/paths.ts";
import { fileAndAssign, trackerSuite } from "../support/tracker-suite.ts";

async function withLibrary(suite, action) {
  const cassette = CassetteWriter.open(suite.cassette);
  await action(new Library(lookupOf(cassette), rulesOf(suite.config)), cassette).finally(() => cassette.close());
}

test("what widen and extend record under new ids is served under the ones that the agent was given", async () => {
  const suite = await trackerSuite();
  await recordTake(suite, fileAndAssign);
  await widen({ ...suite, near: true, budget: 70 });
  await withLibrary(suite, async (library, cassette) => {
    const extension = new Extender({ cassette, library, config: suite.config }).forTake();
    for (const [fallback, served] of [
      [extension.fallback, "live"],
      [undefined, "equivalent"],
    ]) {
      const agent = replayAgent(library, { fallback });
      const issue_id = await fileAndAssign(agent);
      const list = await agent.call("s.list_issues");
      expect([list.served, JSON.parse(list.text).at(-1)]).toMatchObject([
        "equivalent",
        { id: issue_id, assignee: "lee" },
      ]);
      const closed = await agent.call("s.close_issue", { issue_id });
      expect([closed.served, JSON.parse(closed.text)]).toMatchObject([served, { id: issue_id, status: "closed" }]);
    }
    await extension.close();
  });
});

test("refresh takes new ids and times for no change, and tells an addition from a break", async () => {
  const suite = await trackerSuite();
  await recordTake(suite, fileAndAssign);
  const found = async (...flags) => {
    suite.release(...flags);
    const statuses = new Set();
    const onComparison = ({ status, breaking }) => statuses.add(breaking ? `${status}!` : status);
    await refresh({ ...suite, config: await loadConfig(suite.dir), onComparison });
    return [...statuses].sort();
  };
  expect(await found()).toEqual(["identical"]);
  expect(await found("more-fields")).toEqual(["drifted", "schema_changed"]);
  expect(await found("triage")).toEqual(["drifted!", "schema_changed", "schema_changed!"]);
  suite.release("more-fields");
  expect((await reprise(["refresh", suite.dir, "--fail-on", "breaking"])).code).toBe(0);
});

test("once refresh has seen a new required argument, no call without it is faithful, and its task is named", async () => {
  const task = { task_id: "file", prompt: "File Ana's bug.", reference_take: "first", claims: ["It is filed."] };
  const suite = await trackerSuite({ remote: true }, { "tasks/file.yaml": JSON.stringify(task) });
  await recordTake(suite, fileAndAssign, { name: "first" });
  suite.release("team-required");
  const { stderr } = await reprise(["refresh", suite.dir, "--update", "--rate", "1000"]);
  expect(stderr).toContain(`task "file" no longer fits s.create_issue: by today's schema, team is required.`);
  expect(stderr).toContain(`reprise capture ${suite.dir} --id file --force --prompt 'File Ana'\\''s bug.' --agent CMD`);
  const steps = [["s.create_issue", { title: "Login fails" }]];
  expect(await replayed(suite, steps)).toEqual([expect.stringMatching(/^rejected: .*team is required/)]);
  expect(await replayed(suite, steps, { from: "first" })).toEqual([expect.stringMatching(/^approximate/)]);
});

test("widen --misses says why it can record nothing, and fails", async () => {
  const suite = await trackerSuite({ remote: true });
  await recordTake(suite, [["s.list_users"]]);
  const log = join(suite.dir, "log.cassette");
  await replayed(suite, [["s.create_issue", { title: "Other" }]], { log });
  const { code, stderr } = await reprise(["widen", suite.dir, "--misses", log]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("s.create_issue: it is a write, and no sandbox resets s"),
  ]);
});

test("a volatile field is left out of a comparison, in JSON and in prose", () => {
  const result = (text) => ({ content: [{ type: "text", text }] });
  expect(withoutFields(result('{"rows":[{"a":1,"took":9}]}'), ["rows.took"])).toEqual(result('{"rows":[{"a":1}]}'));
  expect(withoutFields(result("Found 9 rows, took 9 ms"), ["took"])).toEqual(result("Found 9 rows, took  ms"));
});

test.each([
  [{ properties: { a: { type: "string", description: "New" }, b: {} }, required: ["a"] }, false],
  [{ properties: { a: { type: "string" } } }, false],
  [{ properties: { a: { type: "string" }, b: {} }, required: ["a", "b"] }, true],
  [{ properties: { a: { type: "string", enum: ["x"] } }, required: ["a"] }, true],
  [{ properties: { a: { type: "number" } }, required: ["a"] }, true],
  [{ properties: {} }, true],
])("the input schema %j breaks: %s", (inputSchema, breaks) => {
  expect(breaksTool({ inputSchema: { properties: { a: { type: "string" } }, required: ["a"] } }, { inputSchema })).toBe(
    breaks,
  );
});

test("at a limit on the size of files, widen blames the cassette and not the server", async () => {
  const suite = await trackerSuite();
  await recordTake(suite, fileAndAssign);
  const limited = ["-c", 'ulimit -f 400 && exec "$@"', "sh", process.execPath, BIN, "widen", suite.dir];
  const { status, stderr } = spawnSync("sh", limited, { encoding: "utf8" });
  expect([status, stderr]).toEqual([4, expect.stringContaining(`Cannot write to ${suite.cassette}`)]);
  expect(stderr).not.toMatch(/server/i);
});
