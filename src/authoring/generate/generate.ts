import { join, resolve } from "node:path";
import { lockFile } from "../../base/files/lock-file.ts";
import { canonicalJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { TakeLog } from "../../cassette/records.ts";
import { inParallel } from "../../eval/model/in-parallel.ts";
import { endsAllRequests, type Model } from "../../eval/model/model.ts";
import { openStage } from "../../stage/open-stage.ts";
import { type Config, loadConfig } from "../../suite/config/config.ts";
import { gateFor } from "../../suite/config/config-gate.ts";
import { configText } from "../../suite/config/config-text.ts";
import { planSandbox } from "../../suite/sandbox/sandbox-plan.ts";
import { describeFiles } from "../../suite/sandbox/world-files.ts";
import { loadSuite, type Suite } from "../../suite/suite.ts";
import { adoptConfig } from "../init/adopt-config.ts";
import { type Field, isCurrent, survey } from "./explore.ts";
import { knownTools } from "./known-tools.ts";
import { PHASES, type Phase, Progress } from "./progress.ts";
import { checkCategories, planSlots } from "./slots.ts";
import { startSuite } from "./start-suite.ts";
import { type Models, TaskMaker } from "./task-maker.ts";

const PROGRESS_FILE = "progress.jsonl";

export interface GenerateOptions {
  config: string;
  out: string;
  models: Models;
  goals: number;
  categories?: readonly string[];
  seed: string;
  refine: boolean;
  maxTurns: number;
  budget: number;
  jobs: number;
  trust?: boolean;
  signal: AbortSignal;
  tell(text: string): void;
}

export interface Funnel {
  goals: number;
  /** How many goals got through each step. */
  through: Record<Phase, number>;
  dropped: { task_id: string; step: Phase; reason: string }[];
  /** The goals that are neither kept nor dropped yet. */
  unfinished: string[];
}

/** Makes tasks from live servers into a suite, going on from wherever an earlier call stopped. */
export async function generate(options: GenerateOptions): Promise<Funnel> {
  const { out, tell } = options;
  const categories = checkCategories(options.categories);
  const config = await loadConfig(options.config);
  const undo = startSuite(config, out, tell);
  const suite = await suiteFor(config, out, undo !== undefined, tell);
  // A hidden folder, so that the rejected explorations in it stay out of a pack.
  const folder = join(out, ".generate");
  const busy = new RepriseError("suite-locked", `Another generate is at work on ${out}. Wait for it.`);
  const unlock = lockFile(join(folder, "lock"), busy);
  return generateInto(suite, folder, categories, options)
    .finally(unlock)
    .catch((error: unknown) => {
      // Nothing was learnt yet, and the copy of a faulty config would have the mended one refused.
      if (undo && new Progress(join(folder, PROGRESS_FILE)).all("survey").length === 0) undo([folder]);
      throw error;
    });
}

async function generateInto(
  suite: Suite,
  folder: string,
  categories: readonly string[],
  options: GenerateOptions,
): Promise<Funnel> {
  const { out, models, signal, tell } = options;
  const progress = new Progress(join(folder, PROGRESS_FILE));
  const log = join(folder, "explorations.cassette");
  const stage = await openStage({ source: out, mode: "live", log, trust: options.trust, onWarning: tell });
  try {
    if (!stage.log) throw new Error("The stage has no log.");
    const field = { stage, log: stage.log, config: suite.config, maxTurns: options.maxTurns, signal };
    const surveyed = await surveyOnce(field, progress, models.author, tell);
    const tools = knownTools(surveyed, suite.config);
    const { slots, skipped } = planSlots(categories, tools, options.goals, options.seed);
    for (const sentence of skipped) tell(`Left out: ${sentence}`);
    const maker = new TaskMaker({ ...options, suite, field, progress, survey: surveyed, tools });
    const open = slots.filter(({ id }) => !progress.ending(id));
    let done = slots.length - open.length;
    let stopped = false;
    await inParallel(open, options.jobs, async (slot) => {
      if (stopped || signal.aborted) return;
      try {
        const ending = await maker.work(slot);
        tell(`[${++done}/${slots.length}] ${slot.id} ${ending.type}${"reason" in ending ? `: ${ending.reason}` : ""}`);
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof RepriseError)) throw error;
        stopped ||= endsAllRequests(error);
        tell(`${slot.id} is unfinished. ${gateFor(suite.config).passText(error.message)}`);
      }
    });
    return funnelOf(
      progress,
      slots.map(({ id }) => id),
    );
  } finally {
    await stage.close();
  }
}

/** Tasks must be made in the world that they will be run in, so a suite's own config is what counts. */
async function suiteFor(config: Config, out: string, isNew: boolean, tell: (text: string) => void): Promise<Suite> {
  const suite = await loadSuite(out);
  const isSame = resolve(config.path) === resolve(suite.paths.config);
  // A new suite assumes unrecorded writes unless the config says otherwise, and that changes no live call.
  const { unrecorded_writes = suite.config.unrecorded_writes } = config;
  if (
    !isSame &&
    configText({ ...adoptConfig(config, resolve(out)).config, unrecorded_writes }) !== configText(suite.config)
  ) {
    const message = `${suite.paths.config} differs from ${config.path}. Give the former as --config, or another --out.`;
    throw new RepriseError("config-differs", message);
  }
  const [original, copy] = isNew || isSame ? [] : [config, suite.config].map((one) => planSandbox(one)?.copy);
  if (original && copy && canonicalJson([...describeFiles(original)]) !== canonicalJson([...describeFiles(copy)]))
    tell(`${original} now differs from the suite's copy, ${copy}. Tasks are made from the copy.`);
  return suite;
}

async function surveyOnce(
  field: Field,
  progress: Progress,
  model: Model,
  tell: (text: string) => void,
): Promise<TakeLog> {
  const name = progress.all("survey").at(-1)?.take;
  const take = name === undefined ? undefined : field.log.findTake(name);
  if (take && isCurrent(field, take)) return field.log.takeLog(take);
  tell(`Surveying ${field.stage.servers.join(", ")}.`);
  const log = await survey(field, model);
  progress.add({ type: "survey", take: log.take.name });
  return log;
}

function funnelOf(progress: Progress, ids: readonly string[]): Funnel {
  const endings = ids.flatMap((id) => progress.ending(id) ?? []);
  const dropped = endings.flatMap((one) =>
    one.type === "dropped" ? { task_id: one.id, step: one.step, reason: one.reason } : [],
  );
  const through = PHASES.map((step, index) => {
    return [step, endings.length - dropped.filter((one) => PHASES.indexOf(one.step) <= index).length];
  });
  const unfinished = ids.filter((id) => !progress.ending(id));
  return { goals: ids.length, through: Object.fromEntries(through), dropped, unfinished };
}
