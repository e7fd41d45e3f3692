import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Json, jsonEquals, stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { StageSource } from "../../stage/stage-source.ts";
import { pinLabels } from "../calibrate/pin-labels.ts";
import { judgmentsPath } from "../run/read-judgments.ts";
import { type Attempt, attemptKey, RUN_FILES, type RunManifest } from "../run/run-format.ts";
import { isRun, RunReader } from "../run/run-reader.ts";
import { markOf } from "./cassette-mark.ts";
import { type Plan, someOf } from "./plan.ts";

/** What a run keeps in memory of each result. */
export interface Standing
  extends Pick<Attempt, "task_id" | "attempt" | "take" | "verdict" | "reruns" | "cassette_messages"> {
  /** It had a gap, or was left inconclusive by a probe that the cassette could not answer. */
  wanting: boolean;
}

export function standingOf(result: Attempt): Standing {
  const { task_id, attempt, take, verdict, reruns, cassette_messages } = result;
  const unknown = verdict === "inconclusive" && result.checkpoints.some(({ passed }) => passed === null);
  return { task_id, attempt, take, verdict, reruns, cassette_messages, wanting: result.gaps.length > 0 || unknown };
}

/** Fits a plan to what its folder already holds, and gives the results that stand. Refuses to mix two measurements. */
export function resume(
  folder: string,
  planned: Plan,
  { mode, cassette }: StageSource,
): { plan: Plan; standing: Map<string, Standing> } {
  const earlier = isRun(folder) ? RunReader.open(folder) : undefined;
  const marked =
    cassette && (mode === "replay" || mode === "extend") ? markOf(cassette, earlier?.manifest.cassette) : undefined;
  const plan = { ...planned, manifest: { ...planned.manifest, cassette: marked?.mark } };
  const standing = new Map<string, Standing>();
  if (!earlier) return { plan, standing };
  for (const attempt of earlier.attempts()) standing.set(attemptKey(attempt), standingOf(attempt));
  const records = new Map(Array.from(earlier.tasks(), (record) => [record.task_id, record]));
  const changes = [...settingChanges(earlier.manifest, plan.manifest), ...taskChanges(earlier.manifest, records, plan)];
  if (marked?.grewFrom === false) changes.push("the cassette: recordings were changed or removed, not only added");
  if (changes.length === 0) {
    // Pools and prompts stay as first drawn, though the cassette may know more tools by now.
    const tasks = plan.tasks.map(({ spec, record }) => ({ spec, record: records.get(spec.task_id) ?? record }));
    const { reprise, started_at } = earlier.manifest;
    return { plan: { ...plan, manifest: { ...plan.manifest, reprise, started_at }, tasks }, standing };
  }
  if ([...standing.values()].some(({ verdict }) => verdict !== "error")) {
    const list = changes.map((change) => `  ${change}\n`).join("");
    const rescore = changes.some((change) => change.includes("edited"))
      ? ' "reprise report --rescore" scores it against edited tasks.'
      : "";
    const message = `${folder} holds a run that measured something else. What changed:\n${list}Add --fresh to start over there, give another --out, or undo that to resume.${rescore}`;
    throw new RepriseError("run-changed", message);
  }
  // Nothing was measured yet, as after a mistyped command, so the mended one starts over.
  rmSync(join(folder, RUN_FILES.attempts), { force: true });
  return { plan, standing: new Map() };
}

/** Removes a folder's results, and nothing else in it. Labels and a judge's cache were costly to make, and stay. */
export async function startOver(folder: string): Promise<void> {
  if (!isRun(folder)) return;
  const { logPath } = RunReader.open(folder);
  await pinLabels(logPath);
  // The results go first, so that a kill halfway leaves none without its take.
  const files = [judgmentsPath(folder), join(folder, RUN_FILES.attempts), `${logPath}-wal`, `${logPath}-shm`, logPath];
  for (const file of [...files, join(folder, RUN_FILES.manifest), join(folder, RUN_FILES.tasks)])
    rmSync(file, { force: true });
}

/** Whether an attempt is yet to be made, or to be made again. Only in replay can a grown cassette close a gap. */
export function isDue(earlier: Standing | undefined, { mode, cassette }: RunManifest): boolean {
  if (!earlier || earlier.verdict === "error") return true;
  return mode === "replay" && earlier.wanting && (earlier.cassette_messages ?? 0) < (cassette?.messages ?? 0);
}

function* settingChanges(was: RunManifest, is: RunManifest): Generator<string> {
  const flagsOf = ({ mode, shard, settings }: RunManifest): Record<string, Json | undefined> => ({
    mode,
    shard: shard && `${shard.index}/${shard.count}`,
    ...settings,
  });
  const [before, now] = [flagsOf(was), flagsOf(is)];
  const shown = (value: Json | undefined): string => (value === undefined ? "not given" : stringifyJson(value));
  for (const name of new Set([...Object.keys(before), ...Object.keys(now)])) {
    if (jsonEquals(before[name] ?? null, now[name] ?? null)) continue;
    const what = { agent: "the agent", local: "the local servers" }[name] ?? `--${name.replaceAll("_", "-")}`;
    yield name === "rules"
      ? "the config's tools, shared_state or unrecorded_writes"
      : `${what}: was ${shown(before[name])}, is ${shown(now[name])}`;
  }
  if (is.k < was.k) yield `-k: was ${was.k}, is ${is.k} (it may only grow)`;
}

function* taskChanges(
  was: RunManifest,
  before: ReadonlyMap<string, { hash: string }>,
  { manifest, tasks }: Plan,
): Generator<string> {
  if (was.tasks.hash === manifest.tasks.hash) return;
  const now = new Map(tasks.map(({ record }) => [record.task_id, record.hash]));
  const kinds = {
    added: [...now.keys()].filter((id) => !before.has(id)),
    removed: [...before.keys()].filter((id) => !now.has(id)),
    edited: [...now].filter(([id, hash]) => (before.get(id)?.hash ?? hash) !== hash).map(([id]) => id),
  };
  const found = Object.entries(kinds).filter(([, ids]) => ids.length > 0);
  yield `the tasks: ${found.map(([kind, ids]) => `${someOf(ids)} ${kind}`).join("; ") || "those of another shard"}`;
}
