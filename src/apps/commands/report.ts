import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { type LoadOptions, loadRun } from "../../eval/report/load-run.ts";
import { refuseToReplaceData } from "../../eval/report/out-file.ts";
import { openRuns } from "../../eval/report/shards.ts";
import { summarize } from "../../eval/report/summary.ts";
import { gateExit, prepareGate, saveIfAsked, unheededFailures } from "../cli/ci-gate.ts";
import { defineCommand } from "../cli/command.ts";
import { gateOptions } from "../cli/gate-options.ts";
import { FORMATS, formatOf, render } from "../cli/render-report.ts";
import { paint, print, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    gateOptions(yargs)
      .positional("runs", {
        type: "string",
        array: true,
        demandOption: true,
        describe: "Runs, shards, or a folder of them. The others are compared with the first",
      })
      .option("format", {
        choices: FORMATS,
        describe: "What to write",
        defaultDescription: "by the name of --out, else text",
      })
      .option("out", { type: "string", describe: "Write it to this file" })
      .option("rescore", { type: "boolean", describe: "Score the logs again, by the suite's tasks as they are now" })
      .option("suite", { type: "string", describe: "Where the suite is, if it has moved (for --rescore and html)" })

      .option("sr-inclusive", { type: "boolean", describe: "Count a score of exactly 0.8 toward SR-0.8" })
      .example("$0 report runs/old runs/new", "Compare two agents")
      .example("$0 report shards/* --out report.html", "Join shards into one page")
      .example("$0 report run --save-baseline baseline.txt", "Keep today's outcomes")
      .example("$0 report run --baseline baseline.txt --fail-on-regression", "Fail only on what got worse"),

  async run(options) {
    const { out, suite, "sr-inclusive": srInclusive, format = formatOf(out) } = options;
    const baseline = await prepareGate(options);
    if (suite !== undefined && suite !== "starter" && !existsSync(suite))
      throw new RepriseError("suite-missing", `--suite needs a suite or a pack, and ${suite} does not exist.`);
    if (out) refuseToReplaceData("--out", out);
    if (out && [options.baseline, options.saveBaseline].some((path) => path && resolve(path) === resolve(out)))
      throw new RepriseError("usage", `--out ${out} is also the baseline. Give the report another name.`);
    const rescored: LoadOptions["read"] = async (run) =>
      (await import("../../eval/report/rescore.ts")).rescore(run, suite);
    const read = options.rescore ? rescored : undefined;
    const runs = [];
    for (const run of openRuns(options.runs)) runs.push(await loadRun(run, { read, keepAttempts: format === "html" }));
    const results = runs.map((run) => run.results);
    if (options.saveBaseline !== undefined && results.length > 1)
      throw new RepriseError(
        "usage",
        `--save-baseline takes one run or its shards, and these are ${results.length} runs.`,
      );
    const summary = summarize(results, { srInclusive, baseline });
    const heading = out ? undefined : (title: string) => paint("bold", title);
    const text = await render(format, runs, summary, { suite, srInclusive, heading, baseline });
    if (out) writeAtomically(out, text);
    else await print(text.slice(0, -1));
    if (out || format !== "text" || summary.agents.some(({ missing_shards }) => missing_shards.length > 0)) {
      for (const { agent, notices } of summary.agents) for (const notice of notices) warn(`${agent}: ${notice}`);
    }
    const code = gateExit(summary, options);
    const gated = options.failOnRegression || options.minPass !== undefined;
    for (const agent of results) {
      const unheeded = gated && code === EXIT.done && unheededFailures(agent, options);
      if (unheeded) warn(`${agent.agent}: ${unheeded}`);
      saveIfAsked(agent, options, code);
    }
    return code;
  },
});
