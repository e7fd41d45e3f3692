import { messageOf } from "../../../base/reprise-error.ts";
import { appendLabel, type Label, type LabelRow, type Subject, salvageLabels } from "../../../eval/calibrate/labels.ts";
import { followTakes, pinOf } from "../../../eval/calibrate/pin-labels.ts";
import { groupBy } from "../../../eval/report/summary.ts";
import type { ViewedCassette } from "./viewed-cassette.ts";

/** An attempt, or a take of a log. `alone` means that its task has no other. */
export interface Labelled {
  take: string;
  task_id?: string;
  attempt?: number;
  alone?: boolean;
}

/** The labels of one run or log, as they are now, found in the ways that `calibrate` finds them. */
export class LabelBook {
  /** The lines that could not be read. They cost only themselves. */
  readonly problems: string[];
  readonly #path: string;
  readonly #log: ViewedCassette;
  readonly #labels: Map<string, Label[]>;

  static async open(path: string, log: ViewedCassette): Promise<LabelBook> {
    const { labels, problems } = await salvageLabels(path).catch((error) => ({
      labels: [],
      problems: [messageOf(error)],
    }));
    const followed = labels.length > 0 ? log.read((reader) => followTakes(labels, reader)) : undefined;
    return new LabelBook(path, log, followed?.filter(({ gone }) => !gone) ?? labels, problems);
  }

  private constructor(path: string, log: ViewedCassette, labels: Label[], problems: string[]) {
    this.#path = path;
    this.#log = log;
    this.#labels = new Map(groupBy(labels, (label) => [keyOf(label)]));
    this.problems = problems.map((problem) => `A label is left out. ${problem}`);
  }

  find(labelled: Labelled): Label | undefined {
    return this.#all(labelled).at(-1);
  }

  /** Takes back every earlier label of it, however that one named it. `task_id` is for a take that has no task. */
  set(labelled: Labelled, label: LabelRow["label"], task_id: string | undefined = labelled.task_id): void {
    const take = this.#log.read((reader) => reader.findTake(labelled.take));
    const subject = { task_id, take: labelled.take, ...(take && pinOf(take)) };
    const others = this.#all(labelled).filter(
      (earlier) => !take || earlier.take_id !== take.id || earlier.task_id !== task_id,
    );
    appendLabel(this.#path, ...others.map((earlier) => ({ ...earlier, label: null })), { ...subject, label });
  }

  #all({ take, task_id, attempt, alone }: Labelled): Label[] {
    const subjects: Subject[] = [{ take }, ...(attempt ? [{ task_id, attempt }] : []), ...(alone ? [{ task_id }] : [])];
    return subjects
      .flatMap((subject) => this.#labels.get(keyOf(subject)) ?? [])
      .filter((label) => task_id === undefined || (label.task_id ?? task_id) === task_id)
      .sort((a, b) => a.line - b.line);
  }
}

function keyOf({ take, task_id, attempt }: Subject): string {
  return JSON.stringify(take ?? [task_id, attempt]);
}
