import type { Argv } from "yargs";
import { DEFAULT_MAX_TURNS, TRANSPORTS, type Transport } from "../../eval/harness/choices.ts";
import type { ModelOptions } from "../../eval/model/model-options.ts";
import { modelOptions } from "./model-options.ts";

/** The flags with which `run` and `capture` start an agent. */
export interface AgentFlags extends ModelOptions {
  agent?: string;
  model?: string;
  transport?: Transport;
  timeout: number;
  maxTurns?: number;
}

export function agentOptions<Options>(yargs: Argv<Options>): Argv<Options & AgentFlags> {
  return modelOptions(yargs)
    .option("agent", {
      type: "string",
      describe: "A command, with {prompt}, {prompt_file}, {mcp_config} or {mcp_url}; or a known agent's name",
    })
    .option("model", { type: "string", describe: "Use the built-in agent with this model" })
    .option("transport", { choices: TRANSPORTS, describe: "What {mcp_config} offers", defaultDescription: "http" })
    .option("timeout", { type: "number", default: 1800, describe: "Seconds that an agent may take" })
    .option("max-turns", {
      type: "number",
      describe: "Turns of the built-in agent",
      defaultDescription: String(DEFAULT_MAX_TURNS),
    }) as Argv<Options & AgentFlags>;
}
