import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../../src/eval/harness/agent.ts";
import type { RunOptions } from "../../../src/eval/harness/run-options.ts";
import { runSuite } from "../../../src/eval/harness/run-suite.ts";
import { RunReader } from "../../../src/eval/run/run-reader.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { FILESYSTEM_SERVER, MEMORY_SERVER, ROOT, scratch } from "../../support/paths.ts";

export const SCRIPTED_AGENT = join(ROOT, "test/fixtures/scripted-agent.js");

const effect = (id, server_id, tool_name) => ({
  checkpoint_id: id,
  kind: "tool_effect",
  equivalence_set: [{ server_id, tool_name }],
});

export const TOTAL = {
  task_id: "total",
  prompt: "Add up sales.csv in ${workdir} and leave the total in report.txt.",
  category: "complementary",
  tags: ["write"],
  checkpoints: [
    effect("read", "fs", "read_text_file"),
    effect("write", "fs", "write_file"),
    {
      checkpoint_id: "saved",
      kind: "state_condition",
      probe: {
        server_id: "fs",
        tool_name: "read_text_file",
        arguments: { path: "${workdir}/report.txt" },
        predicate: { contains_all: ["1750"] },
      },
    },
    {
      checkpoint_id: "verified",
      kind: "state_condition",
      probe: { command: ["sh", "-c", 'grep -q 1750 "$0"', "${workdir}/report.txt"] },
    },
  ],
};

export const NORTH = {
  task_id: "north",
  prompt: "What did the north sell, by sales.csv in ${workdir} ?",
  category: "random",
  tags: ["read"],
  checkpoints: [
    effect("read", "fs", "read_text_file"),
    {
      checkpoint_id: "said",
      kind: "value_produced",
      scope: "final_assistant_message",
      predicate: { contains_all: ["1200"] },
    },
  ],
};

export const READ = ["fs__read_text_file", { path: "@/sales.csv" }];
export const WRITE = ["fs__write_file", { path: "@/report.txt", content: "1750" }];
export const GOOD = { total: [READ, WRITE, { say: "Done." }], north: [READ, { say: "1200" }] };

export function writeTask(suite: string, task) {
  writeFileSync(join(suite, "tasks", `${task.task_id}.json`), JSON.stringify(task));
}

/** A suite over the real filesystem and memory servers, with nothing recorded. */
export function salesSuite(tasks: object[] = [TOTAL, NORTH], config = {}) {
  const suite = join(scratch(), "sales");
  for (const folder of ["tasks", "world"]) mkdirSync(join(suite, folder), { recursive: true });
  writeFileSync(join(suite, "world/sales.csv"), "region,sales\nnorth,1200\nsouth,550\n");
  writeFileSync(join(suite, "world/notes.txt"), "Nothing yet.\n");
  const servers = {
    fs: { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] },
    memory: { command: process.execPath, args: [MEMORY_SERVER], env: { MEMORY_FILE_PATH: "${workdir}/memory.jsonl" } },
  };
  writeFileSync(join(suite, "reprise.yaml"), JSON.stringify({ servers, sandbox: { copy: "world" }, ...config }));
  for (const task of tasks) writeTask(suite, task);
  return suite;
}

let recorded: Promise<string> | undefined;

/** A copy of that suite with one passing take of each task. */
export async function recordedSuite() {
  recorded ??= (async () => {
    const suite = salesSuite();
    await run({ suite, agent: planned(GOOD), mode: "record" });
    return suite;
  })();
  const copy = join(scratch(), "sales");
  cpSync(await recorded, copy, { recursive: true });
  return copy;
}

/** Follows a plan like the scripted agent's, in this process. `heard` gets each reply. */
export function planned(plan, heard: unknown[] = []): Agent {
  return {
    name: "planned",
    settings: { planned: true },
    async attempt({ taskId, attempt, prompt, take }) {
      const callers = new Map<string, Caller>();
      let answer = "";
      for (const step of plan[`${taskId}#${attempt}`] ?? plan[taskId] ?? plan["*"] ?? []) {
        if (step.fail) throw new Error(step.fail);
        if (step.say) answer = step.say;
        if (!Array.isArray(step)) continue;
        const [server, tool] = step[0].split("__");
        if (!callers.has(server)) {
          callers.set(server, await Caller.connect(take.dial(server)));
          await callers.get(server).list("tools/list");
        }
        const args = JSON.parse(JSON.stringify(step[1]).replaceAll("@/", `${/in (\/\S+)/.exec(prompt)?.[1]}/`));
        heard.push(await callers.get(server).callTool(tool, args));
      }
      return { answer };
    },
  };
}

/** Runs in this process, and gives what the folder then holds. */
export async function run(options: Partial<RunOptions> & Pick<RunOptions, "suite" | "agent">) {
  const out = options.out ?? join(scratch(), "run");
  const [warnings, made] = [[], []];
  const defaults = { mode: "replay", k: 1, jobs: 2, timeoutS: 120, pool: "full", seed: "0" } as const;
  const host = { signal: new AbortController().signal, warn: (text) => warnings.push(text) };
  await runSuite({ ...defaults, ...host, ...options, out }, { begin() {}, attempted: ({ take }) => made.push(take) });
  return { ...contents(out), warnings, made: made.sort() };
}

export function contents(out: string) {
  const reader = RunReader.open(out);
  const attempts = [...reader.attempts()].sort((a, b) => a.take.localeCompare(b.take));
  return { out, reader, attempts, verdicts: Object.fromEntries(attempts.map(({ take, verdict }) => [take, verdict])) };
}

/** The --agent that follows a plan. */
export function scriptedAgent(plan, words = "") {
  const file = join(scratch(), "plan.json");
  writeFileSync(file, JSON.stringify(plan));
  return `"${process.execPath}" "${SCRIPTED_AGENT}" "${file}" ${words}`;
}
