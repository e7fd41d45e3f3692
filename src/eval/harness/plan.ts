import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { asObject, canonicalJson, type Json, type JsonObject, parseJson, stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { VERSION } from "../../base/version.ts";
import type { Take, TakeLog } from "../../cassette/records.ts";
import { check } from "../../scoring/check/check.ts";
import { serversOf, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { referenceTakeOf } from "../../stage/reference-take.ts";
import { liveServersOf, type StageSource } from "../../stage/stage-source.ts";
import { writtenRules } from "../../suite/config/config.ts";
import { isStarter } from "../../suite/pack/open-source.ts";
import { rejectedTasks } from "../../suite/reviews.ts";
import { planSandbox } from "../../suite/sandbox/sandbox-plan.ts";
import type { Suite } from "../../suite/suite.ts";
import { RUN_FORMAT, type RunManifest, type RunTask } from "../run/run-format.ts";
import { factsOf } from "../run/score.ts";
import type { Agent } from "./agent.ts";
import { DEFAULT_DISTRACTORS } from "./choices.ts";
import { promptOf } from "./prompt.ts";
import type { RunOptions } from "./run-options.ts";
import { selectTasks } from "./select-tasks.ts";
import { idsInShard } from "./shard.ts";
import { toolCatalog } from "./tool-catalog.ts";
import { exposedTools, hidesWhatItNeeds } from "./tool-pool.ts";
import { toolWarnings } from "./tool-warnings.ts";

export interface PlannedTask {
  spec: TaskSpec;
  record: RunTask;
}

export interface Plan {
  manifest: RunManifest;
  /** This shard's. */
  tasks: PlannedTask[];
  /** The ids of the tasks that fall to other shards. */
  elsewhere: ReadonlySet<string>;
}

const NO_CALLS: TakeLog = {
  take: {
    id: 0,
    name: "",
    world: "",
    origin: "record",
    taskId: undefined,
    startedAt: 0,
    endedAt: 0,
    answer: "",
    meta: {},
  },
  connections: [],
  exchanges: [],
  events: [],
};

/** Decides all that a run will measure, and refuses what cannot be run before anything is written. */
export async function planRun(source: StageSource, suite: Suite, agent: Agent, options: RunOptions): Promise<Plan> {
  const { shard, paragraphs, seed } = options;
  const chosen = chooseTasks(suite, options).map((spec) => {
    const written = plain(spec);
    return { spec, written, hash: hashOf(written) };
  });
  const dealt =
    shard &&
    idsInShard(
      chosen.map(({ spec }) => spec.task_id),
      shard,
    );
  const own = chosen.filter(({ spec }) => dealt?.has(spec.task_id) ?? true);
  const { cassette } = source;
  const references = new Map(own.map(({ spec }) => [spec, cassette && referenceTakeOf(cassette, spec)]));
  requireRunnable(source, suite, references, options.agent === "reference");
  // A sandbox that cannot be planned would otherwise fail every attempt in turn.
  for (const { spec } of own) if (source.localFor(spec).length > 0) planSandbox(source.config, spec.sandbox);
  const catalog = options.pool === "target" ? await toolCatalog(source, [...references.keys()]) : [];
  const spare = suite.tasks.flatMap(({ context }) => context?.distractors ?? []);
  if (paragraphs && spare.length === 0) {
    throw new RepriseError("usage", "--paragraphs draws on the tasks' context.distractors, and no task here has any.");
  }
  let short = 0;
  const tasks = own.map(({ spec, written, hash }): PlannedTask => {
    const reference = references.get(spec);
    const log = (reference && cassette?.takeLog(reference)) ?? NO_CALLS;
    const exposed = exposedTools(spec, options, catalog, log.exchanges);
    // Which tools write is told by the reference's lists, so that it is the same for an agent that lists nothing.
    const changing = check(log, spec, { rules: source.rules }).checkpoints.filter(({ changes_state }) => changes_state);
    const state_checkpoints = changing.map(({ id }) => id);
    if (exposed.short) short++;
    const prompt = promptOf(spec, { paragraphs, spare, seed });
    return { spec, record: { ...factsOf(spec), hash, state_checkpoints, prompt, tools: exposed.tools, spec: written } };
  });
  if (short > 0) options.warn(`${short} of ${tasks.length} tasks get fewer distractors than asked: no more tools fit.`);
  const hopeless = own.filter(({ spec }) => hidesWhatItNeeds(spec)).map(({ spec }) => spec.task_id);
  if (hopeless.length > 0) {
    options.warn(
      `No agent can pass ${someOf(hopeless)}: enabled_tools hides a required tool. "reprise lint" says which.`,
    );
  }
  for (const warning of toolWarnings(source, agent, tasks)) options.warn(warning);
  const manifest: RunManifest = {
    format: RUN_FORMAT,
    reprise: VERSION,
    agent: source.gate.passText(options.name ?? agent.name),
    suite: placeOf(suite, options),
    mode: source.mode,
    k: options.k,
    settings: settingsOf(
      source,
      agent,
      options,
      chosen.flatMap(({ spec }) => source.localFor(spec)),
    ),
    shard,
    tasks: { count: chosen.length, hash: hashOf(chosen.map(({ hash }) => hash).sort()) },
    started_at: new Date().toISOString(),
  };
  const elsewhere = new Set(chosen.flatMap(({ spec }) => (dealt && !dealt.has(spec.task_id) ? spec.task_id : [])));
  return { manifest, tasks, elsewhere };
}

function chooseTasks(suite: Suite, options: RunOptions): TaskSpec[] {
  if (suite.tasks.length === 0) {
    throw new RepriseError("no-tasks", `${options.suite} has no tasks. Add one with "reprise capture".`);
  }
  const rejected = rejectedTasks(suite.paths.dir);
  const matching = selectTasks(suite.tasks, options);
  const chosen = matching.filter(({ task_id }) => !rejected.has(task_id));
  const left = matching.length - chosen.length;
  if (left > 0) options.warn(`Leaving out ${left} task${left === 1 ? " that was" : "s that were"} rejected in review.`);
  if (chosen.length === 0)
    throw new RepriseError("no-tasks", "No task is left to run. Loosen --task, --tag or --category.");
  return chosen;
}

function requireRunnable(
  { mode, config, localFor }: StageSource,
  suite: Suite,
  references: ReadonlyMap<TaskSpec, Take | undefined>,
  asReference: boolean,
): void {
  const isSimulated = (task: TaskSpec): boolean =>
    serversOf(task).length > 0 &&
    serversOf(task).every((server) => existsSync(join(suite.paths.simulators, `${server}.js`)));
  const isLocal = (task: TaskSpec): boolean =>
    localFor(task).length > 0 && serversOf(task).every((server) => localFor(task).includes(server));
  const unrecorded = [...references]
    .filter(([task, take]) => !take && (asReference || (mode === "replay" && !isSimulated(task) && !isLocal(task))))
    .map(([task]) => task.task_id);
  if (unrecorded.length > 0) {
    const cure =
      "Record it by running an agent with --mode record, or name a take of the cassette as its reference_take";
    throw new RepriseError("task-unrecorded", `There is no recording of ${someOf(unrecorded)}. ${cure}.`);
  }
  if (mode === "replay" || mode === "extend") return;
  const live = liveServersOf(config);
  for (const task of references.keys()) {
    const lacking = serversOf(task).find((server) => !live.includes(server));
    if (lacking === undefined) continue;
    const message = `Task "${task.task_id}" uses the server "${lacking}", for which ${config.path} has no command or url. Add one.`;
    throw new RepriseError("server-missing", message);
  }
}

/** Each is named after its flag, so that a refusal to resume can say what to change back. */
function settingsOf({ gate, config }: StageSource, agent: Agent, options: RunOptions, local: string[]): JsonObject {
  const { pool, strategy, paragraphs, seed } = options;
  const rules = writtenRules(config);
  return plain({
    agent: parseJson(gate.pass(Buffer.from(stringifyJson(agent.settings))).bytes.toString()),
    pool,
    distractors: pool === "target" ? (options.distractors ?? DEFAULT_DISTRACTORS) : undefined,
    strategy,
    paragraphs,
    seed,
    timeout: options.timeoutS,
    max_calls: options.maxCalls,
    strict: options.strict || undefined,
    rules: rules && hashOf(rules),
    local: local.length > 0 ? [...new Set(local)].sort() : undefined,
  });
}

function placeOf({ config }: Suite, { suite, out }: RunOptions): RunManifest["suite"] {
  const name = config.name ?? basename(resolve(suite)).replace(/\.pack$/i, "");
  if (isStarter(suite)) return { name, path: suite };
  const path = relative(out, suite).replaceAll(sep, "/");
  return { name, path: path === "starter" ? "./starter" : path || "." };
}

/** `task "a"`, or `7 tasks ("a", "b", "c", ...)`. */
export function someOf(ids: readonly string[]): string {
  const named = ids.slice(0, 3).map((id) => `"${id}"`);
  return ids.length === 1
    ? `task ${named[0]}`
    : `${ids.length} tasks (${named.join(", ")}${ids.length > 3 ? ", ..." : ""})`;
}

function plain(value: object): JsonObject {
  return asObject(parseJson(stringifyJson(value)));
}

function hashOf(value: Json): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex");
}
