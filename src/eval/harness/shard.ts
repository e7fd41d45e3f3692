import { RepriseError } from "../../base/reprise-error.ts";
import type { RunManifest } from "../run/run-format.ts";

export type Shard = NonNullable<RunManifest["shard"]>;

/** Reads `I/N`, `auto/N` or `auto`. `auto` is the index of a Kubernetes Indexed Job or of a Slurm array. */
export function parseShard(text: string, env: NodeJS.ProcessEnv = process.env): Shard {
  const [, place, total] = /^(\d+(?=\/)|auto)(?:\/(\d+))?$/.exec(text.trim()) ?? [];
  if (place === undefined) throw usage(`--shard needs I/N, such as 2/8, or auto/N; "${text}" is neither.`);
  const index = place === "auto" ? scheduledIndex(env) : Number(place);
  const count = Number(total ?? env.SLURM_ARRAY_TASK_COUNT);
  if (Number.isNaN(count))
    throw usage("Only Slurm says how many jobs there are. Give the count, as in --shard auto/8.");
  if (!Number.isSafeInteger(count) || !Number.isInteger(index) || index < 1 || index > count) {
    throw usage(`--shard counts from 1 to N, and this is shard ${index} of ${count}.`);
  }
  return { index, count };
}

/** Dealt in the order of their ids: shards differ by one task at most, whatever the order of the files or the locale. */
export function idsInShard(ids: readonly string[], { index, count }: Shard): Set<string> {
  return new Set(ids.toSorted().filter((_, place) => place % count === index - 1));
}

function scheduledIndex(env: NodeJS.ProcessEnv): number {
  if (env.JOB_COMPLETION_INDEX) return Number(env.JOB_COMPLETION_INDEX) + 1;
  if (!env.SLURM_ARRAY_TASK_ID) {
    throw usage(
      "--shard auto needs JOB_COMPLETION_INDEX (Kubernetes) or SLURM_ARRAY_TASK_ID (Slurm), and neither is set.",
    );
  }
  const offset = Number(env.SLURM_ARRAY_TASK_ID) - Number(env.SLURM_ARRAY_TASK_MIN ?? 0);
  return offset / Number(env.SLURM_ARRAY_TASK_STEP ?? 1) + 1;
}

function usage(message: string): RepriseError {
  return new RepriseError("usage", message);
}
