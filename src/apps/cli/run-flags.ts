import { RepriseError } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import { DEFAULT_MAX_TURNS, type Transport } from "../../eval/harness/choices.ts";
import type { RunOptions } from "../../eval/harness/run-options.ts";
import { parseShard } from "../../eval/harness/shard.ts";
import type { ModelOptions } from "../../eval/model/model-options.ts";

/** `run`'s command line. */
export interface RunFlags
  extends ModelOptions,
    Omit<RunOptions, "agent" | "jobs" | "shard" | "timeoutS" | "signal" | "warn"> {
  agent?: string;
  model?: string;
  reference?: boolean;
  transport?: Transport;
  jobs?: number;
  shard?: string;
  timeout: number;
  maxTurns?: number;
  minPass?: number;
  rest: string[];
}

const REPLAY_JOBS = 4;
const MAX_K = 100_000;
/** A timer overflows after 24 days. */
const MAX_TIMEOUT_S = 2_000_000;

export async function runOptionsOf(flags: RunFlags, host: Pick<RunOptions, "signal" | "warn">): Promise<RunOptions> {
  refuseMistakes(flags);
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const out = shard ? flags.out.replaceAll("{shard}", String(shard.index)) : flags.out;
  // Live servers that no sandbox resets would see each other's attempts.
  const jobs = flags.jobs ?? (flags.mode === "replay" ? REPLAY_JOBS : 1);
  return { ...flags, ...host, out, shard, jobs, timeoutS: flags.timeout, agent: await agentOf(flags) };
}

async function agentOf(flags: RunFlags): Promise<RunOptions["agent"]> {
  const { agent, model, maxTurns = DEFAULT_MAX_TURNS } = flags;
  if (agent !== undefined)
    return new (await import("../../eval/harness/command-agent.ts")).CommandAgent(agent, flags.transport);
  if (model !== undefined)
    return (await import("../../eval/model/built-in-agent.ts")).builtInAgent({ ...flags, model, maxTurns });
  return "reference";
}

function refuseMistakes(flags: RunFlags): void {
  const { agent, model, reference, pool, mode, timeout, minPass = 0 } = flags;
  const refuse = (wrong: unknown, message: string): void => {
    if (wrong) throw new RepriseError("usage", message);
  };
  refuse(flags.rest.length > 0, 'Nothing may follow "--". Give the agent\'s command as one quoted value of --agent.');
  const agents = [agent !== undefined, model !== undefined, reference].filter(Boolean);
  refuse(agents.length !== 1, "Give exactly one of --agent CMD, --model ID and --reference.");
  refuse(flags.out === "", "--out needs a folder.");
  refuse(flags.name?.trim() === "", "--name cannot be empty.");
  wholeNumber("-k", flags.k, 1, MAX_K);
  wholeNumber("--jobs", flags.jobs, 1);
  wholeNumber("--max-calls", flags.maxCalls, 0);
  wholeNumber("--max-turns", flags.maxTurns, 1);
  wholeNumber("--distractors", flags.distractors, 0);
  wholeNumber("--paragraphs", flags.paragraphs, 0);
  refuse(
    !(timeout > 0 && timeout <= MAX_TIMEOUT_S),
    `--timeout needs seconds, above 0 and up to ${MAX_TIMEOUT_S}, not ${timeout}.`,
  );
  refuse(!(minPass >= 0 && minPass <= 1), `--min-pass needs a rate from 0 to 1, such as 0.9, not ${minPass}.`);
  const { baseUrl, price, maxCost, maxTokens, maxTurns } = flags;
  refuse(
    model === undefined && (baseUrl ?? price ?? maxCost ?? maxTokens ?? maxTurns) !== undefined,
    "--base-url, --price, --max-cost, --max-tokens and --max-turns are for the built-in agent, and need --model.",
  );
  refuse(agent === undefined && flags.transport, "--transport needs --agent.");
  refuse(
    pool !== "target" && (flags.distractors ?? flags.strategy) !== undefined,
    "--distractors and --strategy need --pool target.",
  );
  refuse(
    flags.strict && (mode === "record" || mode === "live"),
    `--strict is about recorded answers, and --mode ${mode} serves none.`,
  );
}
