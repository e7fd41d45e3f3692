import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { loadConfig } from "../../../src/suite/config/config.ts";
import { openSandbox } from "../../../src/suite/sandbox/sandbox.ts";
import { planSandbox } from "../../../src/suite/sandbox/sandbox-plan.ts";
import { BARE_ENV } from "../../support/cli.ts";
import { journalOf, makeSuite, recordTake } from "../../support/live-suite.ts";
import { notesSuite } from "../../support/notes-suite.ts";
import { BIN, scratch } from "../../support/paths.ts";

const HOOK = `const [name, ...words] = process.argv.slice(2);
require("fs").appendFileSync("hooks.log", [name, process.env.REPRISE_SANDBOX_ID, process.env.REPRISE_WORKDIR, ...words].join(" ") + "\\n");
if (words.includes("fail")) { console.error("no database at", process.env.DB_PASSWORD); process.exit(3); }`;
const hook = (...words: string[]) => [process.execPath, "hook.cjs", ...words];
const FILES = { "hook.cjs": HOOK, "world/a.txt": "one" };

afterEach(() => vi.unstubAllEnvs());

test("each sandbox is a fresh copy, whose hooks are told its folder and id", async () => {
  const sandbox = { copy: "world", setup: hook("setup", "${sandbox_id}", "${workdir}"), teardown: hook("teardown") };
  const { dir, config } = await makeSuite({ sandbox }, FILES);
  const first = await openSandbox(planSandbox(config));
  writeFileSync(join(first.workdir, "a.txt"), "changed");
  mkdirSync(join(first.workdir, "locked/inner"), { recursive: true });
  chmodSync(join(first.workdir, "locked"), 0o500);
  const second = await openSandbox(planSandbox(config));
  expect(readFileSync(join(second.workdir, "a.txt"), "utf8")).toBe("one");
  await Promise.all([first.close(), first.close()]);
  await second.close();

  const [one, two] = [first, second].map(({ id, workdir }) => `${id} ${workdir}`);
  expect(journalOf(join(dir, "hooks.log"))).toEqual([
    `setup ${one} ${one}`,
    `setup ${two} ${two}`,
    `teardown ${one}`,
    `teardown ${two}`,
  ]);
  expect([first.id, basename(first.workdir)]).toEqual([expect.stringMatching(/^[a-z][a-z0-9_]{1,62}$/), first.id]);
  expect([first.id === second.id, existsSync(first.workdir)]).toEqual([false, false]);
});

test.each([
  [
    hook("setup", "fail"),
    /setup .* exited with code 3\. Its output ended with:\nno database at \$\{secret:DB_PASSWORD\}/,
  ],
  [["./missing.sh"], /setup .* Cannot start "\.\/missing\.sh"/],
  [hook("${env:NOT_SET_ANYWHERE}"), /NOT_SET_ANYWHERE is not set/],
])("a failed setup is a set-up error, and teardown still runs: %j", async (setup, message) => {
  vi.stubEnv("DB_PASSWORD", "correct-horse-battery");
  const { dir, config } = await makeSuite({ sandbox: { setup, teardown: hook("teardown") } }, FILES);
  await expect(openSandbox(planSandbox(config))).rejects.toMatchObject({
    exitCode: 4,
    message: expect.stringMatching(message),
  });
  const [name, , workdir] = journalOf(join(dir, "hooks.log")).at(-1).split(" ");
  expect([name, existsSync(workdir)]).toEqual(["teardown", false]);
});

test("a failed teardown is reported, and the folder still goes", async () => {
  const { config } = await makeSuite({ sandbox: { teardown: hook("teardown", "fail") } }, FILES);
  const sandbox = await openSandbox(planSandbox(config));
  await expect(sandbox.close()).rejects.toThrow(/teardown .* exited with code 3/);
  expect(existsSync(sandbox.workdir)).toBe(false);
});

test("what a killed process left is torn down by the next one of that suite, and by no other", async () => {
  const suite = await notesSuite(
    { sandbox: { copy: "world", setup: hook("setup"), teardown: hook("teardown") } },
    FILES,
  );
  await recordTake(suite, [["own.list_notes"]]);
  const log = join(suite.dir, "hooks.log");
  const env = { ...BARE_ENV, TMPDIR: scratch() };
  const child = spawn(process.execPath, [BIN, "widen", suite.dir, "--rate", "0.01"], { env, stdio: "ignore" });
  await vi.waitUntil(() => journalOf(log).length === 3, { timeout: 60_000 });
  const [, id, workdir] = journalOf(log)[2].split(" ");
  vi.stubEnv("TMPDIR", env.TMPDIR);
  const useOnce = async (dir) => (await openSandbox(planSandbox(await loadConfig(dir)))).close();

  await useOnce(suite.dir);
  expect(existsSync(workdir)).toBe(true);
  child.kill("SIGKILL");
  await once(child, "exit");
  await useOnce((await makeSuite({ sandbox: { teardown: hook("other") } }, FILES)).dir);
  expect(existsSync(workdir)).toBe(true);
  await useOnce(suite.dir);
  expect([journalOf(log).at(-3), existsSync(workdir)]).toEqual([`teardown ${id} ${workdir}`, false]);
});

test("the world follows the files, hooks and commands, but not the suite's place", async () => {
  const servers = {
    fs: { command: "fs", args: ["${workdir}"] },
    db: { command: "db", env: { NAME: "${sandbox_id}" } },
    web: { command: "web" },
  };
  const sandbox = { copy: "world", setup: hook() };
  const planOf = async (fields = {}, files = {}, own = undefined) =>
    planSandbox((await makeSuite({ servers, sandbox, ...fields }, { ...FILES, ...files })).config, own);
  const plan = await planOf();
  expect(plan.servers).toEqual(["fs", "db"]);
  expect((await planOf({ servers: { ...servers, web: { command: "other" } } })).world).toBe(plan.world);
  const others = [
    await planOf({}, { "world/a.txt": "two" }),
    await planOf({}, { "hook.cjs": "" }),
    await planOf({ servers: { ...servers, fs: { command: "fs2", args: ["${workdir}"] } } }),
    await planOf({}, { "own/b.txt": "" }, { copy: "own", setup: undefined }),
  ];
  expect(new Set([plan, ...others].map(({ world }) => world)).size).toBe(5);
  expect([basename(others[3].copy), others[3].setup]).toEqual(["own", hook()]);
  expect(await planOf({ servers: { web: servers.web }, sandbox: undefined })).toBeUndefined();
});

test("a link that leads out of the world is refused, and so is a world that is missing", async () => {
  const { dir, config } = await makeSuite({ sandbox: { copy: "world" } }, FILES);
  symlinkSync("../hook.cjs", join(dir, "world/out"));
  expect(() => planSandbox(config)).toThrow(/a write through it would escape/);
  expect(() => planSandbox(config, { copy: "none" })).toThrow(/sandbox\.copy needs a folder/);
});
