import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive, ownerOf } from "../../../src/base/process/owner.ts";
import { CommandAgent } from "../../../src/eval/harness/command-agent.ts";
import { parseCommandLine } from "../../../src/eval/harness/command-line.ts";
import { BARE_ENV, reprise } from "../../support/cli.ts";
import { BIN, ROOT, scratch } from "../../support/paths.ts";
import {
  contents,
  GOOD,
  NORTH,
  READ,
  recordedSuite,
  run,
  SCRIPTED_AGENT,
  salesSuite,
  scriptedAgent,
  writeTask,
} from "./sales-suite.ts";

const HOSTILE = `-x "double" 'single' $(touch pwned) \`id\` $HOME $& \\n\n\n{mcp_url} {prompt} é読🎉`;
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

describe("the command line", () => {
  test.each([
    [`a "b c" 'd "e"' f\\ g ""`, ["a", "b c", 'd "e"', "f g", ""]],
    [`a --x="1 \\"2\\""3 $HOME '|'\n  b \\\n c`, ["a", '--x=1 "2"3', "$HOME", "|", "b", "c"]],
  ])("%s", (text, words) => {
    expect(parseCommandLine(text, true).words).toEqual(words);
  });

  test("leading assignments are its environment, and on Windows backslashes stay", () => {
    expect(parseCommandLine('A=1 B="x=y z" run C=2')).toEqual({ env: { A: "1", B: "x=y z" }, words: ["run", "C=2"] });
    expect(parseCommandLine('C:\\a\\b.exe "C:\\c d\\"', false).words).toEqual(["C:\\a\\b.exe", "C:\\c d\\"]);
  });

  test.each(["", "A=1", 'a "b', "a | b", "a > out", "a && b"])("%j is refused", (text) => {
    expect(() => parseCommandLine(text)).toThrow(/--agent/);
  });
});

test("a hostile prompt arrives as that text, in an empty folder with no way to the suite", async () => {
  const suite = await recordedSuite();
  const [here, dump] = [dirname(suite), join(scratch(), "dump.json")];
  writeTask(suite, { ...NORTH, prompt: HOSTILE });
  copyFileSync(SCRIPTED_AGENT, join(here, "agent.mjs"));
  writeFileSync(join(here, "plan.json"), JSON.stringify({ north: [{ dump }] }));
  const agent =
    "FLAVOUR={mcp_url} node agent.mjs plan.json {prompt} --ask=<{prompt}> {mcp_url} {mcp_config} {prompt_file}";
  const args = ["run", "sales", "--task", "north", "-k", "1", "--out", "out", "--min-pass", "0.5", "--agent", agent];
  const { code, stderr } = await reprise(args, { cwd: here, env: { PWD: here, OLDPWD: suite, INIT_CWD: suite } });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^reprise: .*pass\^1 is 0, below --min-pass 0.5.\n$/)]);
  const { words, prompt, config, env, cwd, files } = readJson(dump);
  expect(words).toEqual([
    HOSTILE,
    `--ask=<${HOSTILE}>`,
    env.REPRISE_MCP_URL,
    env.REPRISE_MCP_CONFIG,
    env.REPRISE_PROMPT_FILE,
  ]);
  expect(prompt).toBe(HOSTILE);
  expect(config).toEqual({ mcpServers: { fs: { type: "http", url: `${env.REPRISE_MCP_URL}/fs` } } });
  expect(env).toMatchObject({ REPRISE_TASK_ID: "north", REPRISE_ATTEMPT: "1", FLAVOUR: env.REPRISE_MCP_URL, PWD: cwd });
  expect([files, existsSync(cwd), JSON.stringify([env, cwd]).includes(here)]).toEqual([[], false, false]);
});

test("only a failure before any call is an error; limits and later exits are the agent's own", async () => {
  const plan = {
    "north#1": GOOD.north,
    "north#2": [{ exit: 3 }],
    "north#3": [READ, { exit: 3 }],
    "north#4": [READ, READ, READ, { hang: join(scratch(), "pid") }],
  };
  const { attempts } = await run({
    suite: await recordedSuite(),
    task: ["north"],
    k: 4,
    maxCalls: 2,
    agent: new CommandAgent(scriptedAgent(plan)),
  });
  expect(attempts.map(({ verdict, ended }) => `${verdict} ${ended}`)).toEqual([
    "pass finished",
    "error error",
    "fail exit",
    "fail call-limit",
  ]);
  expect(attempts[1].error).toBe("The agent exited with code 3. Its stderr ended with: scripted trouble");
});

test.each([
  ["sleep 600", {}, { verdict: "fail", ended: "timeout" }],
  [
    "no-such-agent",
    { timeoutS: 120 },
    { verdict: "error", error: expect.stringMatching(/Cannot start "no-such-agent"/) },
  ],
  [
    `true ${"{prompt}".repeat(40_000)}`,
    { timeoutS: 120 },
    { verdict: "error", error: expect.stringMatching(/\{prompt_file\}/) },
  ],
])("agent %# ends as it should", async (command, options, expected) => {
  const { attempts } = await run({
    suite: await recordedSuite(),
    task: ["north"],
    timeoutS: 0.05,
    agent: new CommandAgent(command),
    ...options,
  });
  expect(attempts).toMatchObject([expected]);
});

test("a secret in the command or in its output is not stored", async () => {
  const secret = "canary-0123456789abcdef";
  const out = join(scratch(), "run");
  const agent = `sh -c "echo $0; echo $0 >&2; exit 1" ${secret}`;
  const args = ["run", await recordedSuite(), "--task", "north", "-k", "1", "--out", out, "--agent", agent];
  const { code, stdout, stderr } = await reprise(args, { env: { MODEL_API_KEY: secret } });
  const stored = ["run.json", "attempts.jsonl", "run.cassette"].map((name) => readFileSync(join(out, name), "latin1"));
  expect([code, [stdout, stderr, ...stored].filter((text) => text.includes(secret))]).toEqual([4, []]);
  expect(stderr).toContain("${secret:MODEL_API_KEY}");
});

test("a secret that only the command holds is not stored, nor shown in the agent's name", async () => {
  const words =
    "--api-key canary-of-a-flag --token=canary-of-a-pair http://me:canary-of-a-url@localhost --model plain-model-name";
  const agent = new CommandAgent(`MODEL_KEY=canary-of-a-variable sh -c 'echo $MODEL_KEY "$@"' sh ${words}`);
  const { out, reader } = await run({ suite: await recordedSuite(), task: ["north"], agent });
  for (const name of ["run.json", "attempts.jsonl", "run.cassette"])
    expect(readFileSync(join(out, name), "latin1")).not.toContain("canary");
  expect(reader.manifest.agent).toMatch(/--api-key \$\{secret:api-key\} .* --model plain-model-name$/);
});

test.each(["{mcp-url}", "--url={mcpUrl}", "{PROMPT}"])("the misspelt placeholder %s is refused", (word) => {
  expect(() => parseCommandLine(`agent ${word}`)).toThrow(/no placeholder. Write \{(mcp_url|prompt)\}/);
  expect(parseCommandLine(`agent {other} "const ${word} = x"`).words).toHaveLength(3);
});

test.each([
  ["SIGINT", [130, null]],
  ["SIGKILL", [null, "SIGKILL"]],
])("%s mid-run leaves no process, loses no result, and the next run clears the sandbox", async (signal, exit) => {
  const [folder, temporary] = [scratch(), scratch()];
  const [out, hang, torn] = ["run", "hang.json", "torn"].map((name) => join(folder, name));
  const suite = salesSuite([NORTH], {
    sandbox: { copy: "world", teardown: ["sh", "-c", 'echo "$REPRISE_WORKDIR" >> "$0"', torn] },
  });
  const agent = scriptedAgent({ "north#1": [], "north#2": [READ, { hang }, { say: "1200" }] });
  const args = ["run", suite, "--mode", "live", "-k", "2", "--out", out, "--agent", agent];
  const env = { ...BARE_ENV, TMPDIR: temporary };
  const child = spawn(process.execPath, [BIN, ...args], { env, stdio: "ignore" });
  await expect.poll(() => existsSync(hang), { timeout: 120_000 }).toBe(true);
  const left = readJson(hang);
  const started = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8")
    .trim()
    .split(" ")
    .map((pid) => ownerOf(Number(pid)));
  expect(started).toContain(ownerOf(left.pid));
  child.kill(signal);
  expect(await once(child, "exit")).toEqual(exit);
  await expect.poll(() => started.filter(isAlive), { timeout: 120_000 }).toEqual([]);
  await expect(fetch(left.url)).rejects.toThrow();
  expect(contents(out).verdicts).toEqual({ "north#1": "fail" });

  expect((await reprise(args, { env })).code).toBe(0);
  expect(contents(out).attempts.map(({ verdict }) => verdict)).toEqual(["fail", "pass"]);
  expect([existsSync(left.folder), existsSync(left.cwd)]).toEqual([false, false]);
  expect(readFileSync(torn, "utf8")).toContain(left.folder);
});

test("the folder that a killed run unpacked its pack into is cleared by the next", async () => {
  const [folder, temporary] = [scratch(), scratch()];
  const [out, hang] = ["run", "hang.json"].map((name) => join(folder, name));
  const agent = scriptedAgent({ eggs: [{ hang }] });
  const args = ["run", join(ROOT, "test/fixtures/format-1/notes.pack"), "-k", "1", "--out", out, "--agent", agent];
  const env = { ...BARE_ENV, TMPDIR: temporary };
  const cassettes = () => readdirSync(temporary, { recursive: true }).filter((name) => name.endsWith(".cassette"));
  const child = spawn(process.execPath, [BIN, ...args], { env, stdio: "ignore" });
  await expect.poll(() => existsSync(hang), { timeout: 120_000 }).toBe(true);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(cassettes()).toHaveLength(1);
  expect((await reprise(args, { env })).code).toBe(0);
  expect(cassettes()).toEqual([]);
});

test.each([
  "docker run -e MODEL_API_KEY=canary-0123456789 image",
  "docker run --env=MODEL_API_KEY=canary-0123456789 image",
  "agent --header 'Authorization: Bearer canary-0123456789' --system 'The primary key: customer_identifier'",
  `agent --settings '{"url":"{mcp_url}","apiKey":"canary-0123456789"}'`,
  "sh -c 'MODEL_KEY=canary-0123456789 agent --token $MODEL_TOKEN_VARIABLE {mcp_url}'",
  "sh -c 'agent --model plain-model-name --api-key canary-0123456789'",
])("the secret inside a word of %s is found, and nothing else", (command) => {
  const values = new CommandAgent(command).secrets.map(({ value }) => value);
  expect([...new Set(values)]).toEqual(["canary-0123456789"]);
});
