/** Takes each goal from an empty slot to a task of the suite, or to the reason why it is none. */

import { queue } from "../../base/queue.ts";
import { codeOf, messageOf } from "../../base/reprise-error.ts";
import { VERSION } from "../../base/version.ts";
import type { TakeLog } from "../../cassette/records.ts";
import type { Model } from "../../eval/model/model.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { rulesOf } from "../../suite/config/config.ts";
import type { Suite } from "../../suite/suite.ts";
import { distill } from "../distill/distill.ts";
import { refineTask } from "../tasks/refine-task.ts";
import { admitTask } from "./admit-task.ts";
import { explore, type Field, isCurrent, whyUnsolved } from "./explore.ts";
import type { KnownTool } from "./known-tools.ts";
import type { EntryOf, Phase, Progress } from "./progress.ts";
import type { Slot } from "./slots.ts";
import { validateTake } from "./validate-take.ts";
import { isDuplicate, labelOf, writeGoal } from "./write-goal.ts";

export interface Models {
  /** Surveys the servers, writes the goals and refines the specs. */
  author: Model;
  /** Each solves every goal once. */
  explorers: readonly Model[];
  validator: Model;
}

export interface Workshop {
  suite: Suite;
  field: Field;
  models: Models;
  progress: Progress;
  survey: TakeLog;
  tools: readonly KnownTool[];
  refine: boolean;
  /** The most requests that `widen` may send for one task. */
  budget: number;
}

class Dropped extends Error {
  readonly step: Phase;

  constructor(step: Phase, reason: string) {
    super(reason);
    this.step = step;
  }
}

export class TaskMaker {
  readonly #shop: Workshop;
  /** Each goal is written in view of all before it. */
  readonly #writing = queue();
  readonly #admitting = queue();

  constructor(shop: Workshop) {
    this.#shop = shop;
  }

  /** Rejects if the set-up fails, which leaves the goal for a later command to finish. */
  async work(slot: Slot): Promise<EntryOf<"dropped" | "kept">> {
    const { suite, field, progress, budget } = this.#shop;
    const { id } = slot;
    try {
      if (suite.tasks.some(({ task_id }) => task_id === id)) return progress.add({ type: "kept", id });
      const goal = await this.#writing(() => this.#goal(slot));
      const routes = await this.#validated(goal, await this.#solved(goal));
      const drafts = await this.#distilled(slot, goal, routes);
      const takes = routes.map(({ take }) => take);
      const error = await this.#admitting(() => admitTask(suite, field, drafts, takes, budget));
      if (error !== undefined) throw new Dropped("kept", `lint: ${error}`);
      return progress.add({ type: "kept", id });
    } catch (error) {
      if (!(error instanceof Dropped)) throw error;
      return progress.add({ type: "dropped", id, step: error.step, reason: error.message });
    }
  }

  async #goal(slot: Slot): Promise<EntryOf<"goal">> {
    const { suite, models, progress, survey, tools } = this.#shop;
    const { id, persona, chain } = slot;
    const [known] = progress.all("goal", id);
    if (known) return known;
    const tasks = suite.tasks.map(({ task_id, prompt }): [string, string] => [task_id, prompt]);
    const others = new Map([...tasks, ...progress.all("goal").map((one): [string, string] => [one.id, one.goal])]);
    const { goal, outcome } = await writeGoal(models.author, {
      ...slot,
      survey,
      tools,
      earlier: [...others.values()],
    }).catch(droppedAt("written", "model-reply"));
    if (goal === null) throw new Dropped("written", outcome);
    const [twin] = [...others].find(([, other]) => isDuplicate(goal, other)) ?? [];
    if (twin !== undefined) throw new Dropped("distinct", `it repeats ${twin}`);
    return progress.add({
      type: "goal",
      id,
      goal,
      outcome,
      model: models.author.id,
      persona,
      chain: chain.map(labelOf),
    });
  }

  async #solved({ id, goal }: EntryOf<"goal">): Promise<TakeLog[]> {
    const { field, models, progress } = this.#shop;
    const logs: TakeLog[] = [];
    for (const [route, explorer] of models.explorers.entries()) {
      const name = progress.all("explored", id).findLast((entry) => entry.route === route)?.take;
      const take = name === undefined ? undefined : field.log.findTake(name);
      const log = take && isCurrent(field, take) ? field.log.takeLog(take) : await explore(field, explorer, id, goal);
      if (log.take.name !== name) progress.add({ type: "explored", id, route, take: log.take.name });
      logs.push(log);
    }
    const solved = logs.filter((log) => whyUnsolved(log) === undefined);
    if (solved.length === 0) throw new Dropped("solved", [...new Set(logs.map(whyUnsolved))].join("; "));
    return solved;
  }

  async #validated({ id, goal, outcome }: EntryOf<"goal">, logs: readonly TakeLog[]): Promise<TakeLog[]> {
    const { models, progress } = this.#shop;
    const findings: EntryOf<"validated">[] = [];
    for (const log of logs) {
      const about = { type: "validated", id, take: log.take.name, model: models.validator.id } as const;
      const known = progress
        .all("validated", id)
        .find(({ take, model }) => take === about.take && model === about.model);
      findings.push(known ?? progress.add({ ...about, ...(await validateTake(models.validator, goal, outcome, log)) }));
    }
    const valid = logs.filter((_, index) => findings[index]?.achieved);
    if (valid.length === 0) throw new Dropped("validated", `the validator rejected it: ${findings[0]?.reason}`);
    return valid;
  }

  /** The refined task comes first. The draft stands behind it, since an edit may name a call that cannot be recorded. */
  async #distilled(
    { id, category }: Slot,
    goal: EntryOf<"goal">,
    logs: readonly TakeLog[],
  ): Promise<[TaskSpec, ...TaskSpec[]]> {
    const { suite, models, survey, refine } = this.#shop;
    const rules = rulesOf(suite.config);
    const draft = await Promise.resolve()
      .then(() => distill({ logs, prompt: goal.goal, taskId: id, rules, evidence: [survey] }))
      .catch(droppedAt("distilled", "nothing-to-distill"));
    const provenance = {
      generator: `reprise ${VERSION}`,
      goal_model: goal.model,
      persona: goal.persona,
      chain: goal.chain,
      explorers: logs.map(({ take }) => take.meta.explorer ?? null),
      validator: models.validator.id,
    };
    const plain = { ...draft, category, provenance, created_at: new Date().toISOString() };
    const refined = refine ? await refineTask(plain, logs, models.author, rules) : undefined;
    if (!refined?.changes.length) return [plain];
    const refinements = { refiner: models.author.id, refinements: refined.changes };
    return [{ ...refined.task, provenance: { ...provenance, ...refinements } }, plain];
  }
}

function droppedAt(step: Phase, code: string): (error: unknown) => never {
  return (error) => {
    throw codeOf(error) === code ? new Dropped(step, messageOf(error)) : error;
  };
}
