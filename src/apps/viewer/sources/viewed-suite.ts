import { asObject } from "../../../base/json/json.ts";
import { RepriseError } from "../../../base/reprise-error.ts";
import { check } from "../../../scoring/check/check.ts";
import type { Verdict } from "../../../scoring/check/verdict.ts";
import type { TaskSpec } from "../../../scoring/task/task-spec.ts";
import { taskYaml } from "../../../scoring/task/task-text.ts";
import { referenceTakeOf } from "../../../stage/reference-take.ts";
import { rulesOf } from "../../../suite/config/config-rules.ts";
import type { Source } from "../../../suite/pack/open-source.ts";
import { DECISIONS, type Decision, readReviews, reviewTask } from "../../../suite/reviews.ts";
import { loadSuite } from "../../../suite/suite.ts";
import { type Answers, type Params, pageOf, type ReviewView } from "../api/api.ts";
import { type Located, traceOf } from "./trace.ts";
import type { ViewedCassette } from "./viewed-cassette.ts";

const SHOWN_PROMPT = 200;

export interface Reference extends Located {
  /** Its own verdict under the task. */
  verdict: Verdict;
}

/** Undefined if the task has no recording. */
export function referenceOf(cassette: ViewedCassette, task: TaskSpec): Reference | undefined {
  return cassette.read((reader) => {
    if (task.reference_take !== undefined && !reader.findTake(task.reference_take)) return undefined;
    const take = referenceTakeOf(reader, task);
    if (!take) return undefined;
    const log = reader.takeLog(take);
    const verdict = check(log, task, { rules: cassette.rules ?? rulesOf(asObject(take.meta.rules)) });
    return { cassette: cassette.id, log, verdict };
  });
}

/** A suite under review. */
export class ViewedSuite {
  readonly source: Source;
  readonly cassette: ViewedCassette;
  #tasks: TaskSpec[] = [];

  constructor(source: Source, cassette: ViewedCassette) {
    this.source = source;
    this.cassette = cassette;
  }

  async load(): Promise<void> {
    const { tasks, config } = await loadSuite(this.source.path);
    this.#tasks = tasks;
    this.cassette.rules = rulesOf(config);
  }

  list(params: Params): Answers["reviews"] {
    const decisions = readReviews(this.source.path);
    const words = params.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
    const rows = this.#tasks
      .filter(({ task_id, prompt }) => words.every((word) => `${task_id} ${prompt}`.toLowerCase().includes(word)))
      .map(({ task_id: task, prompt }) => ({
        task,
        prompt: prompt.slice(0, SHOWN_PROMPT),
        decision: decisions.get(task),
      }))
      .filter(({ decision = "undecided" }) => !params.decision || params.decision === decision);
    const decided = (wanted: Decision): number => rows.filter(({ decision }) => decision === wanted).length;
    return { ...pageOf(rows, params), accepted: decided("accepted"), rejected: decided("rejected") };
  }

  review({ task: id }: Params): ReviewView {
    const [task, index] = this.#find(id);
    const reference = referenceOf(this.cassette, task);
    const trace = traceOf(task, reference?.verdict, reference);
    if (!reference) trace.notices.push('This task has no reference take. "reprise run --mode record" records one.');
    return {
      trace,
      verdict: reference?.verdict.verdict,
      decision: readReviews(this.source.path).get(task.task_id),
      writable: this.source.writable,
      yaml: taskYaml(task),
      previous: this.#tasks[index - 1]?.task_id,
      next: this.#tasks[index + 1]?.task_id,
    };
  }

  decide({ task: id, decision }: Params): void {
    const known = DECISIONS.find((name) => name === decision);
    if (decision && !known) throw new RepriseError("usage", `A decision is ${DECISIONS.join(" or ")}.`);
    if (!this.source.writable) throw new RepriseError("read-only", "A pack or the starter suite cannot be changed.");
    reviewTask(this.source.path, this.#find(id)[0].task_id, known);
  }

  #find(id: string | undefined): [TaskSpec, number] {
    const index = this.#tasks.findIndex(({ task_id }) => task_id === id);
    const task = this.#tasks[index];
    if (!task) throw new RepriseError("not-found", `This suite has no task "${id}".`);
    return [task, index];
  }
}
