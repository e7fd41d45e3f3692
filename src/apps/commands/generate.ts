import { type Funnel, generate } from "../../authoring/generate/generate.ts";
import { columns } from "../../base/plain-text.ts";
import { EXIT } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import { requireTrust, TRUST_OPTION } from "../../suite/pack/trust.ts";
import { defineCommand } from "../cli/command.ts";
import { modelOptions } from "../cli/model-options.ts";
import { withModels } from "../cli/with-models.ts";
import { exitCodeFor, stopSignal } from "../terminal/stop-signal.ts";
import { print, printJson, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    modelOptions(yargs)
      .option("config", { type: "string", demandOption: true, describe: "A reprise.yaml or an agent's MCP config" })
      .option("out", { type: "string", demandOption: true, describe: "The suite to make, or to go on with" })
      .option("model", { type: "string", demandOption: true, describe: "Writes the goals and refines the specs" })
      .option("explorer", {
        type: "string",
        array: true,
        nargs: 1,
        describe: "Solves each goal live; repeat it for more routes",
        defaultDescription: "--model",
      })
      .option("validator", { type: "string", describe: "Checks each solution", defaultDescription: "--model" })
      .option("goals", { type: "number", default: 30, describe: "How many goals to try in all" })
      .option("category", { type: "string", array: true, nargs: 1, describe: "Only this category; repeatable" })
      .option("refine", { type: "boolean", default: true, describe: "--no-refine keeps each spec as distilled" })
      .option("max-turns", { type: "number", default: 12, describe: "An explorer's turns for one goal" })
      .option("budget", { type: "number", default: 300, describe: "The most requests that widen sends for one task" })
      .option("jobs", { type: "number", default: 2, describe: "How many goals to work on at once" })
      .option("seed", { type: "string", default: "0", describe: "Chooses the tool chains and personas" })
      .option("json", { type: "boolean", describe: "Print the funnel as a JSON Line" })
      .option("trust", TRUST_OPTION)
      .example(
        "$0 generate --config reprise.yaml --model gpt-5 --validator anthropic:claude-sonnet-4-5 --out my-suite",
        "",
      ),

  run: (options) =>
    withModels(options, async (open) => {
      const { model, explorer = [model], validator = model, budget } = options;
      for (const flag of ["goals", "jobs", "max-turns"] as const) wholeNumber(`--${flag}`, options[flag], 1);
      wholeNumber("--budget", budget, 0);
      const models = { author: open(model), explorers: explorer.map(open), validator: open(validator) };
      await requireTrust(options.config, options.trust, warn);
      if (explorer.includes(validator))
        warn(`"${validator}" will check its own solutions. --validator names another model.`);
      const signal = stopSignal();
      const settings = { ...options, maxTurns: options["max-turns"], categories: options.category };
      const funnel = await generate({ ...settings, models, signal, tell: warn }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
      if (!funnel || signal.aborted) {
        warn("Stopped. The same command goes on from here.");
        return exitCodeFor(signal.reason);
      }
      if (options.json) await printJson(funnel);
      else for (const line of columns(rowsOf(funnel))) await print(line);
      if (funnel.unfinished.length === 0) return funnel.through.kept > 0 ? EXIT.done : EXIT.failed;
      warn("Run the command again to finish the rest.");
      return EXIT.setup;
    }),
});

function rowsOf({ goals, through, unfinished }: Funnel): string[][] {
  const counts = Object.entries({ goals, ...(unfinished.length > 0 && { unfinished: unfinished.length }), ...through });
  return counts.map(([step, count]) => [step, String(count)]);
}
