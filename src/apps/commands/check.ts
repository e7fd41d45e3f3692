import { RepriseError, worstExit } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { processPerCallHint } from "../../cassette/process-per-call.ts";
import type { Take } from "../../cassette/records.ts";
import { EXIT_FOR, SCORINGS, type VerdictName } from "../../scoring/check/verdict.ts";
import { verdictText } from "../../scoring/check/verdict-text.ts";
import { readAnswer } from "../../suite/tasks/agent-text.ts";
import { agentTakes, checkLog } from "../../suite/tasks/check-log.ts";
import { loadTasks } from "../../suite/tasks/load-tasks.ts";
import { defineCommand } from "../cli/command.ts";
import { paint, print, printJson, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("log", { type: "string", demandOption: true, describe: "A log or cassette" })
      .option("task", { type: "string", demandOption: true, describe: "A task file, a folder of them, or a suite" })
      .option("take", { type: "string", describe: "Score only this take" })
      .option("answer", { type: "string", describe: "A file with the agent's final message" })
      .option("scoring", { choices: SCORINGS, default: "fair" as const, describe: "paper: DynamicMCPBench's rules" })
      .option("json", { type: "boolean", describe: "Print a JSON line per take and task" })
      .example("$0 check run.cassette --task tasks/", ""),

  async run(options) {
    const tasks = loadTasks(options.task);
    const log = CassetteReader.open(options.log);
    log.holdReads();
    try {
      const takes = options.take === undefined ? undefined : [log.take(options.take)];
      const answer = options.answer === undefined ? undefined : readAnswer(options.answer, log);
      const hint = processPerCallHint(log);
      if (hint) warn(hint);
      if (answer !== undefined && !takes && hasSeveral(agentTakes(log))) {
        warn(`--answer stands for the final message of every take of ${log.path}. Add --take to score just one.`);
      }
      const counts = new Map<VerdictName, number>();
      for (const verdict of checkLog(log, tasks, { takes, answer, scoring: options.scoring })) {
        counts.set(verdict.verdict, (counts.get(verdict.verdict) ?? 0) + 1);
        const draining = options.json
          ? printJson(verdict)
          : print(verdictText(verdict, (name) => paint(STYLES[verdict.verdict], name)));
        if (draining) await draining;
      }
      if (counts.size === 0) throw nothingToScore(log, takes, options.task);
      if (!options.json && hasSeveral(counts.values(), (count) => count)) {
        await print(`\n${Array.from(counts, ([name, count]) => `${count} ${name}`).join(", ")}`);
      }
      return worstExit(Array.from(counts.keys(), (name) => EXIT_FOR[name]));
    } finally {
      log.close();
    }
  },
});

const STYLES = { pass: "green", fail: "red", inconclusive: "yellow", error: "red" } as const;

function hasSeveral<Item>(items: Iterable<Item>, count: (item: Item) => number = () => 1): boolean {
  let total = 0;
  for (const item of items) {
    total += count(item);
    if (total > 1) return true;
  }
  return false;
}

function nothingToScore(log: CassetteReader, takes: Iterable<Take> = agentTakes(log), path: string): RepriseError {
  const [take] = takes;
  const cause = take
    ? `Take "${take.name}" was opened for the task "${take.taskId}", which ${path} does not hold.`
    : "It holds no take of an agent.";
  return new RepriseError("nothing-to-score", `There is nothing to score in ${log.path}. ${cause}`);
}
