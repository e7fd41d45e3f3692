import { existsSync } from "node:fs";
import { join } from "node:path";
import { columns, plain } from "../../base/plain-text.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { readCassette } from "../../cassette/cassette-reader.ts";
import type { Agreement } from "../../eval/calibrate/agreement.ts";
import { type Calibration, calibrate } from "../../eval/calibrate/calibrate.ts";
import { labelsPathOf, readLabels } from "../../eval/calibrate/labels.ts";
import { type FollowedLabel, followTakes } from "../../eval/calibrate/pin-labels.ts";
import { scoredIn } from "../../eval/calibrate/scored.ts";
import { RUN_FILES } from "../../eval/run/run-format.ts";
import { isRun } from "../../eval/run/run-reader.ts";
import { SCORINGS } from "../../scoring/check/verdict.ts";
import { defineCommand } from "../cli/command.ts";
import { print, printJson, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("run", { type: "string", demandOption: true, describe: "A run's folder, or a log" })
      .option("labels", {
        type: "string",
        describe: "Your verdicts, as CSV or JSON Lines",
        defaultDescription: "the viewer's",
      })
      .option("task", { type: "string", describe: "The tasks to score against; a log needs this" })
      .option("scoring", { choices: SCORINGS, describe: "Score again by these rules" })
      .option("json", { type: "boolean", describe: "Print the figures as one JSON line" })
      .example("$0 calibrate runs/today --labels labels.csv", ""),

  async run(options) {
    const path = options.labels ?? labelsPathOf(options.run);
    const labels = await readLabels(path);
    if (labels.length === 0) {
      const cure = 'Give --labels a file with the columns take and label, or label attempts in "reprise view".';
      throw new RepriseError("no-labels", `${path} is missing or holds no label. ${cure}`);
    }
    const log = isRun(options.run) ? join(options.run, RUN_FILES.log) : options.run;
    const pinned = existsSync(log) && labels.some(({ take_id }) => take_id !== undefined);
    const followed: FollowedLabel[] = pinned ? readCassette(log, (reader) => followTakes(labels, reader)) : labels;
    const result = calibrate(scoredIn(options.run, options), followed);
    const gone = new Set(followed.filter((label) => label.gone).map(({ line }) => line));
    for (const { line, matches } of result.unmatched) {
      const problem = gone.has(line)
        ? "is for a take that has been dropped or run again"
        : matches === 0
          ? "names no attempt"
          : `fits ${matches} attempts; give its take and task_id`;
      warn(`${path}:${line}: this label is left out, since it ${problem}.`);
    }
    for (const { line, take, task_id } of result.inferred) {
      const cure = "If it was meant for another, give the label a task_id.";
      warn(`${path}:${line}: take "${take}" names no task, so it is held against "${task_id}". ${cure}`);
    }
    if (result.attempts === 0)
      throw new RepriseError("no-labels", `No label in ${path} names a scored attempt of ${options.run}.`);
    await (options.json ? printJson(result) : print(describe(result).join("\n")));
    return undefined;
  },
});

function describe(result: Calibration): string[] {
  const { matrix, by_chain_length, disagreements, errors } = result;
  const figure = (value: number | null): string => value?.toFixed(3) ?? "undefined";
  const row = (name: string, { attempts, matrix: { pass, fail }, agreement, kappa, ac1 }: Agreement): string[] => {
    return [
      name,
      ...[attempts, pass.fail + pass.inconclusive, fail.pass].map(String),
      ...[agreement, kappa, ac1].map(figure),
    ];
  };
  const differing = disagreements.map(({ task_id, take, label, verdict, reason = "" }) =>
    [task_id, take, label, verdict, reason].map(plain),
  );
  return [
    ...columns([
      ["", "checker: pass", "fail", "inconclusive"],
      ...Object.entries(matrix).map(([label, counts]) => [`you: ${label}`, ...Object.values(counts).map(String)]),
    ]),
    "",
    ...columns([
      ["chain length", "attempts", "wrongly failed", "wrongly passed", "agreement", "kappa", "AC1"],
      row("all", result),
      ...by_chain_length.map((band) => row(band.chain_length, band)),
    ]),
    ...(errors > 0 ? ["", `Left out, since their set-up failed: ${errors}`] : []),
    ...(differing.length > 0 ? ["", ...columns([["task", "take", "you", "checker", "why"], ...differing])] : []),
  ];
}
