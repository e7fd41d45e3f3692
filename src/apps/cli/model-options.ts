import type { Argv } from "yargs";
import type { ModelOptions } from "../../eval/model/model-options.ts";

/** The flags of every command that calls a model, apart from those that name one. It loads no model code. */
export function modelOptions<Options>(yargs: Argv<Options>): Argv<Options & ModelOptions> {
  return yargs
    .option("base-url", { type: "string", describe: "The model's endpoint, such as http://localhost:11434/v1" })
    .option("price", {
      type: "string",
      array: true,
      nargs: 1,
      describe: "[ID=]IN,OUT: US dollars per million tokens; repeatable",
    })
    .option("max-cost", { type: "number", describe: "Ask the model no more once this many US dollars are spent" })
    .option("effort", {
      type: "string",
      requiresArg: true,
      describe: "How hard the model reasons, such as low or high",
      defaultDescription: "the provider's",
    })
    .option("max-tokens", { type: "number", describe: "The longest reply, in tokens" }) as Argv<Options & ModelOptions>;
}
