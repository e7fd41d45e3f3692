import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { canonicalJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { isRun, RunReader } from "../run/run-reader.ts";
import { count, counted } from "./figures.ts";
import { byText } from "./results.ts";

/** One run of one agent: a single folder, or the folders of its shards. */
export interface WholeRun {
  /** The agent's name, made unique among the runs that are reported together. */
  agent: string;
  parts: [RunReader, ...RunReader[]];
}

/** The runs in a folder that is no run itself, such as one that a CI job downloaded its shards into. */
export function runsInside(folder: string): string[] {
  if (isRun(folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .sort(byText)
    .map((name) => join(folder, name))
    .filter(isRun);
}

/** Opens runs in the order given and joins shards. Those inside one named folder join only each other. */
export function openRuns(paths: readonly string[]): WholeRun[] {
  const runs = new Map<string, WholeRun>();
  const seen = new Set<string>();
  for (const path of paths) {
    const inside = runsInside(path);
    for (const folder of inside.length > 0 ? inside : [path]) {
      const reader = RunReader.open(folder);
      const { agent, shard, suite, mode, k, settings, tasks } = reader.manifest;
      const real = realpathSync(folder);
      if (seen.has(real)) {
        const what = shard ? `Shard ${shard.index}/${shard.count}` : "A run";
        throw new RepriseError("run-repeated", `${what} is repeated: ${folder} is given twice. Give each folder once.`);
      }
      seen.add(real);
      const family = inside.length > 1 ? path : "";
      const key = shard ? canonicalJson([family, agent, suite.name, mode, k, settings, tasks.hash, shard.count]) : real;
      const run = runs.get(key);
      if (run) addShard(run, reader);
      else runs.set(key, { agent, parts: [reader] });
    }
  }
  return withUniqueNames([...runs.values()]);
}

function addShard({ parts }: WholeRun, reader: RunReader): void {
  const { shard } = reader.manifest;
  const twin = parts.find(({ manifest }) => manifest.shard?.index === shard?.index);
  if (twin) {
    throw new RepriseError(
      "shard-repeated",
      `Shard ${shard?.index}/${shard?.count} is repeated: both ${twin.folder} and ${reader.folder} hold it. Leave one out. To compare two sharded runs, put each one's shards in a folder of its own and give those two folders.`,
    );
  }
  parts.push(reader);
}

function withUniqueNames(runs: WholeRun[]): WholeRun[] {
  const clashing = (names: string[], index: number): boolean =>
    names.some((name, other) => other !== index && name === names[index]);
  const plain = runs.map(({ agent }) => agent);
  const placed = runs.map(({ agent, parts }, index) =>
    clashing(plain, index) ? `${agent} (${basename(resolve(parts[0].folder))})` : agent,
  );
  return runs.map((run, index) => ({
    ...run,
    agent: clashing(placed, index) ? `${run.agent} (run ${index + 1})` : (placed[index] ?? run.agent),
  }));
}

export function missingShardsOf({ parts }: WholeRun): number[] {
  const present = new Set(parts.map(({ manifest }) => manifest.shard?.index));
  const all = Array.from({ length: parts[0].manifest.shard?.count ?? 0 }, (_, index) => index + 1);
  return all.filter((index) => !present.has(index));
}

/** `tasks` is how many its folders hold together. */
export function shardNotices(run: WholeRun, tasks: number): string[] {
  const { manifest } = run.parts[0];
  const missing = missingShardsOf(run).map((index) => `${index}/${manifest.shard?.count}`);
  const notices: string[] = [];
  if (missing.length > 0) {
    const listed =
      missing.length > 10 ? `${missing.slice(0, 10).join(", ")} and ${missing.length - 10} more` : missing.join(", ");
    const which = missing.length === 1 ? `Shard ${listed} is` : `Shards ${listed} are`;
    notices.push(
      `${which} missing, so these figures cover only ${count(tasks)} of ${counted(manifest.tasks.count, "task")}. Shards join only if their agent, tasks and settings are the same.`,
    );
  }
  if (
    manifest.mode === "replay" &&
    run.parts.some((part) => part.manifest.cassette?.hash !== manifest.cassette?.hash)
  ) {
    notices.push("Its shards replayed different versions of the cassette.");
  }
  return notices;
}
