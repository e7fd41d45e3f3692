import { RepriseError } from "../../../base/reprise-error.ts";
import { type LabelRow, labelsPathOf } from "../../../eval/calibrate/labels.ts";
import type { LoadedRun } from "../../../eval/report/load-run.ts";
import { attemptKey } from "../../../eval/run/run-format.ts";
import type { RunReader } from "../../../eval/run/run-reader.ts";
import type { AttemptView, Params, TakeView } from "../api/api.ts";
import type { IsLabelled } from "../api/grid.ts";
import { LabelBook, type Labelled } from "./label-book.ts";
import type { Sources } from "./sources.ts";
import type { ViewedCassette } from "./viewed-cassette.ts";

/** Reads and writes the labels of the attempts and takes that the page names. */
export class Labeller {
  readonly #sources: Sources;
  readonly #runs: () => readonly LoadedRun[];

  constructor(sources: Sources, runs: () => readonly LoadedRun[]) {
    this.#sources = sources;
    this.#runs = runs;
  }

  async ofAttempt(place: Params): Promise<Pick<AttemptView, "label" | "labelProblems">> {
    const [reader, labelled] = this.#attemptAt(place) ?? [];
    if (!reader || !labelled) return {};
    const book = await this.#bookOf(reader);
    return { label: book.find(labelled)?.label, labelProblems: book.problems };
  }

  async ofTake(log: ViewedCassette, take: TakeView): Promise<Partial<TakeView>> {
    if (!log.labelsPath) return {};
    const book = await LabelBook.open(log.labelsPath, log);
    const { label = null, task_id } = book.find(labelledTake(log, take)) ?? {};
    const tasks = [...new Set(this.#sources.suites.flatMap(({ suite }) => suite.taskIds))];
    return { label, labelProblems: book.problems, ...(take.task === undefined && { labelTask: task_id, tasks }) };
  }

  /** Only the filters that ask about labels pay for reading them. */
  async filter({ only }: Params): Promise<IsLabelled | undefined> {
    if (!only?.endsWith("labelled")) return undefined;
    const books = new Map<RunReader, LabelBook>();
    for (const reader of this.#runs().flatMap(({ parts }) => parts)) books.set(reader, await this.#bookOf(reader));
    return (place) => {
      const [reader, labelled] = this.#attemptAt(place) ?? [];
      return Boolean(reader && labelled && books.get(reader)?.find(labelled));
    };
  }

  async labelAttempt(params: Params): Promise<void> {
    const [reader, labelled] = this.#attemptAt(params) ?? [];
    if (!reader || !labelled) throw new RepriseError("not-found", "That attempt has no result to label.");
    (await this.#bookOf(reader)).set(labelled, labelIn(params));
  }

  async labelTake(log: ViewedCassette, take: TakeView, params: Params): Promise<void> {
    if (!log.labelsPath) throw new RepriseError("not-found", "Only a log that was named by itself takes labels.");
    (await LabelBook.open(log.labelsPath, log)).set(labelledTake(log, take), labelIn(params), take.task ?? params.task);
  }

  #bookOf(reader: RunReader): Promise<LabelBook> {
    return LabelBook.open(labelsPathOf(reader.folder), this.#sources.logOf(reader));
  }

  #attemptAt({ of, task = "", attempt }: Params): [RunReader, Labelled] | undefined {
    const run = this.#runs().find(({ results }) => results.agent === of);
    const numbered = { task_id: task, attempt: Number(attempt) };
    const [record, planned] = [run?.attempts.get(attemptKey(numbered)), run?.tasks.get(task)];
    return record && planned && [planned.reader, { ...numbered, take: record.take, alone: run?.results.k === 1 }];
  }
}

function labelledTake(log: ViewedCassette, { name, task }: TakeView): Labelled {
  const alone = task !== undefined && log.read((reader) => reader.countTakes({ taskId: task })) === 1;
  return { take: name, task_id: task, alone };
}

function labelIn({ label }: Params): LabelRow["label"] {
  if (label === undefined || label === "pass" || label === "fail") return label ?? null;
  throw new RepriseError("usage", "A label is pass or fail.");
}
