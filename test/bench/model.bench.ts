/**
 * Whether attempts by a real model get true verdicts, whatever its skill. The truth is read from the sandbox and the
 * answer as each attempt ends, without the checker. It needs a server of chat completions and Anthropic's
 * messages, such as llama.cpp's: BENCH_MODEL_URL=http://127.0.0.1:8080/v1, and its key in OPENAI_API_KEY.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { builtInAgent } from "../../src/eval/model/built-in-agent.ts";
import { run, salesSuite } from "../eval/harness/sales-suite.ts";
import { reprise } from "../support/cli.ts";

const { BENCH_MODEL_URL: url, BENCH_MODEL: name = "local", OPENAI_API_KEY: key = "none" } = process.env;
if (!url) {
  console.log("Not run: set BENCH_MODEL_URL to a model's endpoint.");
  process.exit(0);
}

const env = { OPENAI_API_KEY: key, ANTHROPIC_API_KEY: key };
const MAX_TOKENS = 64;
const REPORT = "file:report.txt";
const TASKS = [
  {
    task: {
      task_id: "write",
      prompt: "Write the word hello to the file report.txt.",
      enabled_tools: ["fs.write_file"],
      checkpoints: [{ kind: "change", target: REPORT, after: { contains_all: ["hello"] } }],
      claims: ["The file report.txt was written."],
    },
    isDone: (file) => existsSync(file) && /\bhello\b/i.test(readFileSync(file, "utf8")),
  },
  {
    task: {
      task_id: "read",
      prompt: "Read the file sales.csv. How much did the north sell?",
      enabled_tools: ["fs.read_text_file"],
      checkpoints: [
        { kind: "value_produced", scope: "final_assistant_message", predicate: { contains_all: ["1200"] } },
      ],
    },
    isDone: (_, answer) => /\b1,?200\b/.test(answer),
  },
];

const suite = salesSuite(
  TASKS.map(({ task }) => task),
  { sandbox: { copy: "world", local: ["fs", "memory"] } },
);

async function measure(model, k) {
  const agent = builtInAgent({ model, baseUrl: url, env, maxTokens: MAX_TOKENS, maxTurns: 2 });
  const truths = {};
  const attempt = async (assignment) => {
    const result = await agent.attempt(assignment);
    const { isDone } = TASKS.find(({ task }) => task.task_id === assignment.taskId);
    const file = join(assignment.take.workdir, "report.txt");
    truths[`${assignment.taskId}#${assignment.attempt}`] = isDone(file, result.answer) ? "pass" : "fail";
    return result;
  };
  const { attempts, out } = await run({ suite, agent: { ...agent, attempt }, k, jobs: 1, timeoutS: 600 });
  const count = (test) => attempts.filter(test).length;
  console.log(
    `${model}: ${attempts.length} attempts,`,
    `${count(({ calls }) => calls > 0)} with calls, ${count(({ verdict }) => verdict === "pass")} passed,`,
    `${count(({ take, verdict }) => verdict === truths[take])} verdicts true, ${count(({ tokens }) => tokens)} with token counts`,
  );
  for (const { take, verdict, error, reason } of attempts.filter(({ take, verdict }) => verdict !== truths[take]))
    console.log(`  ${take} is ${verdict}, and in truth ${truths[take]}: ${error ?? reason}`);
  return out;
}

async function command(args) {
  const flags = ["--model", name, "--base-url", url, "--max-tokens", `${MAX_TOKENS}`];
  const { code, stdout, stderr } = await reprise([...args, ...flags], { env });
  console.log(`${args[0]} exited ${code}:\n${(stdout + stderr).trim().replace(/^/gm, "  ")}`);
}

await measure(name, 2);
const out = await measure(`anthropic:${name}`, 1);
await command(["capture", suite, "--prompt", TASKS[0].task.prompt, "--id", "captured", "--max-turns", "2"]);
await command(["judge", out, "--jobs", "1"]);
