import { wholeNumber } from "../../base/whole-number.ts";
import type { RunOptions } from "../../eval/harness/run-options.ts";
import { parseShard } from "../../eval/harness/shard.ts";
import type { AgentFlags } from "./agent-options.ts";
import { chosenAgent, refuseIf } from "./chosen-agent.ts";
import type { GateFlags } from "./gate-options.ts";

/** `run`'s command line. */
export interface RunFlags
  extends AgentFlags,
    GateFlags,
    Omit<RunOptions, "agent" | "jobs" | "shard" | "timeoutS" | "signal" | "warn"> {
  reference?: boolean;

  jobs?: number;
  shard?: string;

  rest: string[];
}

const REPLAY_JOBS = 4;
const MAX_K = 100_000;
export async function runOptionsOf(flags: RunFlags, host: Pick<RunOptions, "signal" | "warn">): Promise<RunOptions> {
  refuseMistakes(flags);
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const out = shard ? flags.out.replaceAll("{shard}", String(shard.index)) : flags.out;
  // Live servers that no sandbox resets would see each other's attempts.
  const jobs = flags.jobs ?? (flags.mode === "replay" ? REPLAY_JOBS : 1);
  return {
    ...flags,
    ...host,
    out,
    shard,
    jobs,
    timeoutS: flags.timeout,
    agent: (await chosenAgent(flags)) ?? "reference",
  };
}

function refuseMistakes(flags: RunFlags): void {
  const { agent, model, reference, pool, mode } = flags;
  const agents = [agent !== undefined, model !== undefined, reference].filter(Boolean);
  refuseIf(agents.length !== 1, "Give exactly one of --agent CMD, --model ID and --reference.");
  refuseIf(flags.out === "", "--out needs a folder.");
  refuseIf(flags.name?.trim() === "", "--name cannot be empty.");
  wholeNumber("-k", flags.k, 1, MAX_K);
  wholeNumber("--jobs", flags.jobs, 1);
  wholeNumber("--max-calls", flags.maxCalls, 0);

  wholeNumber("--distractors", flags.distractors, 0);
  wholeNumber("--paragraphs", flags.paragraphs, 0);
  refuseIf(
    flags.shard !== undefined && flags.saveBaseline !== undefined,
    "A shard holds only some tasks. Save the baseline from all of them: reprise report SHARDS --save-baseline FILE",
  );
  refuseIf(
    pool !== "target" && (flags.distractors ?? flags.strategy) !== undefined,
    "--distractors and --strategy need --pool target.",
  );
  refuseIf(
    flags.strict && (mode === "record" || mode === "live"),
    `--strict is about recorded answers, and --mode ${mode} serves none.`,
  );
}
