import { asObject } from "../../../base/json/json.ts";
import { RepriseError } from "../../../base/reprise-error.ts";
import { check } from "../../../scoring/check/check.ts";
import type { Verdict } from "../../../scoring/check/verdict.ts";
import { describeTask } from "../../../scoring/task/describe-task.ts";
import type { TaskSpec } from "../../../scoring/task/task-spec.ts";
import { taskYaml } from "../../../scoring/task/task-text.ts";
import { referenceTakeOf } from "../../../stage/reference-take.ts";
import { rulesOf } from "../../../suite/config/config-rules.ts";
import type { Source } from "../../../suite/pack/open-source.ts";
import { DECISIONS, type Decision, readReviews, reviewTask } from "../../../suite/reviews.ts";
import { loadSuite } from "../../../suite/suite.ts";
import { type Answers, type Params, pageOf, type ReviewRow, type ReviewView } from "../api/api.ts";
import { holdsAll, wordsOf } from "../api/search.ts";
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

  get taskIds(): string[] {
    return this.#tasks.map(({ task_id }) => task_id);
  }

  list(params: Params): Answers["reviews"] {
    const rows = this.#rows(params);
    const decided = (wanted: Decision): number => rows.filter(({ decision }) => decision === wanted).length;
    return { ...pageOf(rows, params), accepted: decided("accepted"), rejected: decided("rejected") };
  }

  /** Its neighbours are those that the list's filters let through. */
  review(params: Params): ReviewView {
    const task = this.#find(params.task);
    const listed = this.#rows(params);
    const index = listed.findIndex((row) => row.task === task.task_id);
    const reference = referenceOf(this.cassette, task);
    const trace = traceOf(task, reference?.verdict, reference);
    if (!reference) trace.notices.push('This task has no reference take. "reprise run --mode record" records one.');
    return {
      trace,
      verdict: reference?.verdict.verdict,
      decision: readReviews(this.source.path).get(task.task_id),
      writable: this.source.writable,
      demands: describeTask(task),
      yaml: taskYaml(task),
      previous: listed[index - 1]?.task,
      next: listed[index + 1]?.task,
    };
  }

  decide({ task: id, decision }: Params): void {
    const known = DECISIONS.find((name) => name === decision);
    if (decision && !known) throw new RepriseError("usage", `A decision is ${DECISIONS.join(" or ")}.`);
    if (!this.source.writable) throw new RepriseError("read-only", "A pack or the starter suite cannot be changed.");
    reviewTask(this.source.path, this.#find(id).task_id, known);
  }

  /** The task in view keeps its place, though a decision may have taken it out of the filter. */
  #rows({ q, decision: wanted, task: inView }: Params): ReviewRow[] {
    const [decisions, words] = [readReviews(this.source.path), wordsOf(q)];
    return this.#tasks.flatMap(({ task_id: task, prompt }) => {
      const decision = decisions.get(task);
      const fits = holdsAll(`${task} ${prompt}`, words) && (!wanted || wanted === (decision ?? "undecided"));
      return fits || task === inView ? [{ task, prompt: prompt.slice(0, SHOWN_PROMPT), decision }] : [];
    });
  }

  #find(id: string | undefined): TaskSpec {
    const task = this.#tasks.find(({ task_id }) => task_id === id);
    if (!task) throw new RepriseError("not-found", `This suite has no task "${id}".`);
    return task;
  }
}
