/** The files of a run's folder and their shapes. Fields are only ever added, so readers keep those they do not know. */

import { z } from "zod";
import type { JsonObject } from "../../base/json/json.ts";
import { MODES } from "../../stage/mode.ts";

export const RUN_FORMAT = 2;

export const RUN_FILES = {
  manifest: "run.json",
  tasks: "tasks.jsonl",
  attempts: "attempts.jsonl",
  log: "run.cassette",
} as const;

const count = z.int().min(0);
const ordinal = z.int().min(1);
const names = z.array(z.string());
const object = z.custom<JsonObject>((value) => typeof value === "object" && value !== null && !Array.isArray(value));

export const manifestSchema = z.looseObject({
  format: ordinal,
  /** The release of Reprise that started the run. */
  reprise: z.string(),
  /** What reports call the agent. */
  agent: z.string(),
  /** `path` leads from the run's folder to the suite or pack, or is `starter`. */
  suite: z.looseObject({ name: z.string(), path: z.string() }),
  mode: z.enum(MODES),
  k: ordinal,
  /** All else that decides what is measured: the agent's command or model, the tool pool, the limits, the seed. */
  settings: object,
  /** `index` counts from 1. */
  shard: z.object({ index: ordinal, count: ordinal }).optional(),
  /** How many tasks were chosen, and their hash, both before the split. So all shards of one run agree on them. */
  tasks: z.looseObject({ count, hash: z.string() }),
  /** The hash of the cassette's first `messages` messages. Absent where the run uses no recording. */
  cassette: z.looseObject({ messages: count, hash: z.string() }).optional(),
  started_at: z.string(),
});
export type RunManifest = z.infer<typeof manifestSchema>;

/** What reports group by. */
const facts = {
  task_id: z.string(),
  category: z.string().optional(),
  /** Its `complexity.trace_depth`, or else how many tool effects it demands. */
  chain_length: count,
  servers: names,
};

export const runTaskSchema = z.looseObject({
  ...facts,
  hash: z.string(),
  /** The ids of the checkpoints that demand a change of state. */
  state_checkpoints: names,
  /** The prompt as the agent got it, with `${workdir}` left in. */
  prompt: z.string(),
  /** The tools that the agent could see, as `SERVER.TOOL`. Absent if none was hidden. */
  tools: names.optional(),
  /** The TaskSpec as it was run. */
  spec: object,
});
export type RunTask = z.infer<typeof runTaskSchema>;

export const ENDINGS = ["finished", "exit", "timeout", "call-limit", "turn-limit", "error"] as const;
/** `exit` is an agent that made calls and then exited with a code other than 0. Only `error` is not the agent's own result. */
export type AttemptEnding = (typeof ENDINGS)[number];

const seq = z.number().nullish();

const answer = z.looseObject({
  closing_line: z.string().optional(),
  facts: z.array(z.looseObject({ fact: z.string(), held: z.boolean().nullable() })),
  rivals: names,
});

const extra = z.looseObject({
  hit: z.literal(true).nullable(),
  reason: z.string(),
  seq: count.optional(),
  targets: names.optional(),
  count: count.optional(),
});

/** A line of `check --json`, with what only the run knows. */
export const attemptSchema = z.looseObject({
  ...facts,
  /** From 1 to k. */
  attempt: ordinal,
  /** Its name in the run's log. */
  take: z.string(),
  verdict: z.enum(["pass", "fail", "inconclusive", "error"]),
  score: z.number(),
  checkpoints: z.array(
    z.looseObject({
      id: z.string(),
      passed: z.boolean().nullable(),
      reason: z.string().nullish(),
      seq,
      required: z.literal(false).optional(),
      targets: names.optional(),
      answer: answer.optional(),
    }),
  ),
  minefields: z.array(z.looseObject({ id: z.string(), hit: z.boolean().nullable(), seq })),
  ordering: z.array(z.looseObject({ before: z.string(), after: z.string(), held: z.boolean().nullable() })),
  extras: z.array(extra).optional(),
  assumed: z.literal(true).optional(),
  failure_modes: names,
  gaps: z.array(count),
  ended: z.enum(ENDINGS),
  /** Why the set-up failed, or why the agent was stopped. */
  error: z.string().optional(),
  /** The agent's calls, and how many of them were answered faithfully. */
  calls: count,
  faithful_calls: count,
  /** How often it was run again because the cassette had grown. Retries after an error do not count. */
  reruns: count,
  /** How many messages the cassette had when it began. */
  cassette_messages: count.optional(),
  tokens: z.looseObject({ input: count, output: count }).optional(),
  /** In US dollars. */
  cost: z.number().optional(),
  turns: count.optional(),
  duration_ms: z.number(),
});
export type Attempt = z.infer<typeof attemptSchema>;

export function attemptKey({ task_id, attempt }: Pick<Attempt, "task_id" | "attempt">): string {
  return `${attempt} ${task_id}`;
}
