import { execFile } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { taskYaml } from "../../../src/scoring/task/task-text.ts";
import { loadTasks } from "../../../src/suite/tasks/load-tasks.ts";
import { contents } from "../../eval/harness/sales-suite.ts";
import { BARE_ENV } from "../../support/cli.ts";
import { ROOT, scratch } from "../../support/paths.ts";
import { confine, OPENCODE } from "./opencode.ts";

const TASK = "north-total";
const HOSTILE = `\nNot "this", 'that' or $(touch pwned) \`id\` \\n {mcp_url} $& $HOME.`;

test.each([
  ["a Vercel AI SDK agent", [`"${process.execPath}" test/e2e/run/ai-sdk-agent.js {mcp_url} {prompt}`]],
  ["opencode", [`"${OPENCODE}"`]],
  ["opencode over stdio", [`"${OPENCODE}"`, "--transport", "stdio"]],
])("%s passes a starter task on a scripted model, and its prompt arrives as written", async (_, agent) => {
  const [suite, out] = [join(scratch(), "starter"), join(scratch(), "run")];
  cpSync(join(ROOT, "cassettes/starter"), suite, { recursive: true });
  const file = join(suite, "tasks", `${TASK}.yaml`);
  const [task] = loadTasks(file);
  writeFileSync(file, taskYaml({ ...task, prompt: task.prompt + HOSTILE }));

  const run = ["run", suite, "--task", TASK, "-k", "1", "--timeout", "600", "--out", out, "--agent", ...agent];
  const [command, ...args] = [
    ...confine,
    process.execPath,
    "--import",
    "tsx",
    "test/e2e/run/with-scripted-model.ts",
    suite,
    TASK,
    ...run,
  ];
  const seen = JSON.parse((await promisify(execFile)(command, args, { cwd: ROOT, env: BARE_ENV })).stdout);

  expect(seen).toMatchObject({ code: 0, stderr: expect.not.stringContaining("reprise:"), faults: [] });
  const { attempts, reader } = contents(out);
  expect(attempts).toMatchObject([
    { verdict: "pass", ended: "finished", calls: seen.calls, faithful_calls: seen.calls },
  ]);
  expect(seen.prompts[0].trim()).toBe((task.prompt + HOSTILE).replaceAll("${workdir}", "/sandbox"));
  expect(readCassette(reader.logPath, (log) => log.take(attempts[0].take).answer)).toBe(seen.answer);
});
