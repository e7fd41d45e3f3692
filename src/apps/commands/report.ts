import { existsSync } from "node:fs";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { EXIT, type ExitCode, RepriseError, worstExit } from "../../base/reprise-error.ts";
import { type LoadOptions, loadRun } from "../../eval/report/load-run.ts";
import { refuseToReplaceData } from "../../eval/report/out-file.ts";
import { openRuns } from "../../eval/report/shards.ts";
import { type AgentSummary, summarize } from "../../eval/report/summary.ts";
import { defineCommand } from "../cli/command.ts";
import { FORMATS, formatOf, render } from "../cli/render-report.ts";
import { paint, print, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("runs", {
        type: "string",
        array: true,
        demandOption: true,
        describe: "Runs, shards, or a folder of them. The first is the baseline",
      })
      .option("format", {
        choices: FORMATS,
        describe: "What to write",
        defaultDescription: "by the name of --out, else text",
      })
      .option("out", { type: "string", describe: "Write it to this file" })
      .option("rescore", { type: "boolean", describe: "Score the logs again, by the suite's tasks as they are now" })
      .option("suite", { type: "string", describe: "Where the suite is, if it has moved (for --rescore and html)" })
      .option("min-pass", { type: "number", describe: "Exit 1 if an agent's pass^k is below this fraction" })
      .option("sr-inclusive", { type: "boolean", describe: "Count a score of exactly 0.8 toward SR-0.8" })
      .example("$0 report runs/old runs/new", "Compare two agents")
      .example("$0 report shards/* --out report.html", "Join shards into one page"),

  async run(options) {
    const { out, "min-pass": minPass, suite, "sr-inclusive": srInclusive, format = formatOf(out) } = options;
    if (minPass !== undefined && !(minPass >= 0 && minPass <= 1)) {
      throw new RepriseError("usage", `--min-pass needs a fraction from 0 to 1, such as 0.9, not ${minPass}.`);
    }
    if (suite !== undefined && suite !== "starter" && !existsSync(suite))
      throw new RepriseError("suite-missing", `--suite needs a suite or a pack, and ${suite} does not exist.`);
    if (out) refuseToReplaceData(out);
    const rescored: LoadOptions["read"] = async (run) =>
      (await import("../../eval/report/rescore.ts")).rescore(run, suite);
    const read = options.rescore ? rescored : undefined;
    const runs = [];
    for (const run of openRuns(options.runs)) runs.push(await loadRun(run, { read, keepAttempts: format === "html" }));
    const summary = summarize(
      runs.map(({ results }) => results),
      { srInclusive },
    );
    const heading = out ? undefined : (title: string) => paint("bold", title);
    const text = await render(format, runs, summary, { suite, srInclusive, heading });
    if (out) writeAtomically(out, text);
    else await print(text.slice(0, -1));
    if (out || format !== "text" || summary.agents.some(({ missing_shards }) => missing_shards.length > 0)) {
      for (const { agent, notices } of summary.agents) for (const notice of notices) warn(`${agent}: ${notice}`);
    }
    return worstExit(summary.agents.map((agent) => gate(agent, minPass)));
  },
});

/** With a threshold, this is the gate of `run`, for shards that no single run sees together. */
function gate({ agent, k, pass_hat_k, verdicts, missing_shards }: AgentSummary, minPass: number | undefined): ExitCode {
  if (minPass !== undefined && verdicts.error + verdicts.missing > 0) return EXIT.setup;
  if (missing_shards.length > 0) return EXIT.inconclusive;
  if (minPass === undefined || pass_hat_k >= minPass) return EXIT.done;
  warn(`${agent}: pass^${k} is ${pass_hat_k}, below --min-pass ${minPass}.`);
  return EXIT.failed;
}
