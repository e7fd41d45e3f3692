import { RepriseError } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import type { Agent } from "../../eval/harness/agent.ts";
import type { AgentFlags } from "./agent-options.ts";

/** A timer overflows after 24 days. */
const MAX_TIMEOUT_S = 2_000_000;
const MODEL_FLAGS = ["baseUrl", "price", "maxCost", "maxTokens", "maxTurns", "effort"] as const;

export function refuseIf(wrong: unknown, message: string): void {
  if (wrong) throw new RepriseError("usage", message);
}

/** Undefined if the flags name neither a command nor a model. */
export async function chosenAgent(flags: AgentFlags & { rest: string[] }): Promise<Agent | undefined> {
  const { agent, model, timeout, transport } = flags;
  refuseIf(flags.rest.length > 0, 'Nothing may follow "--". Give the agent\'s command as one quoted value of --agent.');
  wholeNumber("--max-turns", flags.maxTurns, 1);
  refuseIf(
    !(timeout > 0 && timeout <= MAX_TIMEOUT_S),
    `--timeout needs seconds, above 0 and up to ${MAX_TIMEOUT_S}, not ${timeout}.`,
  );
  refuseIf(
    model === undefined && MODEL_FLAGS.some((name) => flags[name] !== undefined),
    "--base-url, --effort, --price, --max-cost, --max-tokens and --max-turns are for the built-in agent, and need --model.",
  );
  refuseIf(agent === undefined && transport, "--transport needs --agent.");
  if (agent !== undefined)
    return new (await import("../../eval/harness/command-agent.ts")).CommandAgent(agent, transport);
  if (model !== undefined)
    return (await import("../../eval/model/built-in-agent.ts")).builtInAgent({ ...flags, model });
  return undefined;
}
