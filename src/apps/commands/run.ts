import { DEFAULT_DISTRACTORS, POOLS, STRATEGIES } from "../../eval/harness/choices.ts";
import { LOCAL_OPTION, MODES } from "../../stage/mode.ts";
import { TRUST_OPTION } from "../../suite/pack/trust.ts";
import { agentOptions } from "../cli/agent-options.ts";
import { defineCommand } from "../cli/command.ts";
import { gateOptions } from "../cli/gate-options.ts";

const repeatable = { type: "string", array: true, nargs: 1 } as const;

export default defineCommand({
  options: (yargs) =>
    gateOptions(
      agentOptions(yargs)
        .positional("suite", {
          type: "string",
          demandOption: true,
          describe: 'A suite\'s folder, a pack, or "starter"',
        })
        .option("out", {
          type: "string",
          demandOption: true,
          describe: "The run's folder; the same command resumes it",
        })
        .option("fresh", { type: "boolean", describe: "Start over in --out, as after a change to the agent's code" })
        .option("reference", { type: "boolean", describe: "Play each task's reference take" })
        .option("name", { type: "string", describe: "What reports call the agent" })
        .group(["agent", "model", "reference", "name", "transport"], "Agent:")
        .option("mode", { choices: MODES, default: "replay" as const, describe: "What answers the agent" })
        .option("k", { type: "number", default: 3, describe: "Attempts at each task" })
        .option("jobs", { type: "number", describe: "Attempts at once", defaultDescription: "4 in replay, else 1" })
        .option("shard", {
          type: "string",
          describe: "I/N, or auto/N under Kubernetes or Slurm; {shard} in --out is I",
        })
        .option("strict", { type: "boolean", describe: "Miss instead of approximating or simulating" })
        .option("config", { type: "string", describe: "Use this in place of the suite's reprise.yaml" })
        .option("local", LOCAL_OPTION)
        .option("trust", TRUST_OPTION)
        .option("task", { ...repeatable, describe: "Only this id, where * is any text; repeatable" })
        .option("tag", { ...repeatable, describe: "Only tasks with this tag; repeatable" })
        .option("category", { ...repeatable, describe: "Only tasks of this category; repeatable" })
        .group(["task", "tag", "category"], "Tasks:")
        .option("max-calls", { type: "number", describe: "Tool calls that an agent may make" })
        .group(["timeout", "max-calls", "max-turns"], "Limits for each attempt:")
        .option("pool", {
          choices: POOLS,
          default: "full" as const,
          describe: "The required tools, those plus distractors, or all",
        })
        .option("distractors", {
          type: "number",
          describe: "How many, in the target pool",
          defaultDescription: `${DEFAULT_DISTRACTORS}`,
        })
        .option("strategy", { choices: STRATEGIES, describe: "How distractors are chosen" })
        .option("paragraphs", {
          type: "number",
          describe: "Distractor paragraphs in the prompt",
          defaultDescription: "the task's own",
        })
        .option("seed", { type: "string", default: "0", describe: "Chooses distractors and where faults fall" })
        .group(["pool", "distractors", "strategy", "paragraphs", "seed"], "What the agent sees:"),
    )
      .example("$0 run starter --reference --out runs/reference", "")
      .example('$0 run my-suite --agent "node agent.js {mcp_url} {prompt}" --min-pass 1 --fresh --out run', ""),

  run: async (flags) => (await import("../cli/run-at-terminal.ts")).runAtTerminal(flags),
});
