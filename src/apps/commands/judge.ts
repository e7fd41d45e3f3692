import { columns } from "../../base/plain-text.ts";
import { EXIT } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import { judgeRun } from "../../eval/judge/judge-run.ts";
import { judgedRows } from "../../eval/judge/judged-text.ts";
import { defineCommand } from "../cli/command.ts";
import { modelOptions } from "../cli/model-options.ts";
import { withModels } from "../cli/with-models.ts";
import { print, printJson, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    modelOptions(yargs)
      .positional("run", { type: "string", demandOption: true, describe: "A run's folder" })
      .option("model", { type: "string", demandOption: true, describe: "The judge" })
      .option("jobs", { type: "number", default: 4, describe: "How many attempts to judge at once" })
      .option("json", { type: "boolean", describe: "Print each judgment as a JSON Line" })
      .example("$0 judge runs/today --model gpt-5", ""),

  run: (options) =>
    withModels(options, async (open) => {
      const { judgments, failures } = await judgeRun(options.run, open(options.model), {
        jobs: wholeNumber("--jobs", options.jobs, 1),
        onProgress(done, total) {
          if (done % Math.ceil(total / 20) === 0 && done < total) warn(`Judged ${done} of ${total} attempts.`);
        },
      });
      if (options.json) for (const judgment of judgments) await printJson(judgment);
      else for (const line of columns(judgedRows(judgments))) await print(line);
      if (judgments.length + failures.length === 0) warn("Nothing to judge: no attempt has claims or an unmet effect.");
      for (const { take, cause } of failures) warn(`${take} was not judged. ${cause}`);
      if (failures.length === 0) return EXIT.done;
      warn("Run the command again to retry those; the rest is cached.");
      return EXIT.setup;
    }),
});
