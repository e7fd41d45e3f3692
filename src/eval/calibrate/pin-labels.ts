/** A take's name can change, and can pass to another take. A label is therefore pinned to the take itself. */
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type CassetteReader, readCassette } from "../../cassette/cassette-reader.ts";
import type { Take } from "../../cassette/records.ts";
import { RUN_FILES } from "../run/run-format.ts";
import { appendLabel, type Label, type LabelRow, labelsPathOf, type Subject, salvageLabels } from "./labels.ts";

/** `gone` means that its take has been dropped, or replaced by another of that name. */
export type FollowedLabel = Label & { gone?: true };

export function pinOf({ id, name, startedAt }: Take): Required<Pick<Subject, "take" | "take_id" | "started_at">> {
  return { take: name, take_id: id, started_at: new Date(startedAt).toISOString() };
}

/** The labels with their takes' present names. A copy of a log may number its takes anew, so the name is tried too. */
export function followTakes(labels: readonly Label[], log: CassetteReader): FollowedLabel[] {
  return labels.map((label) => {
    if (label.take_id === undefined) return label;
    const take = [log.takeById(label.take_id), log.findTake(label.take ?? "")].find(
      (one) => one && pinOf(one).started_at === label.started_at,
    );
    return take ? { ...label, take: take.name } : { ...label, gone: true };
  });
}

/** Pins the labels that give only a take's name. Call it before a take of this log is renamed or dropped. */
export async function pinLabels(log: string): Promise<void> {
  if (!existsSync(log)) return;
  for (const path of (basename(log) === RUN_FILES.log ? [log, dirname(log)] : [log]).map(labelsPathOf)) {
    const { labels } = await salvageLabels(path);
    if (labels.every(({ take, take_id }) => take === undefined || take_id !== undefined)) continue;
    // Every label is written again, in order, so that of two for one take the later still stands.
    const rows = readCassette(log, (reader) =>
      labels.flatMap((label): LabelRow[] => {
        const take = label.take_id === undefined && label.take !== undefined && reader.findTake(label.take);
        return take
          ? [
              { ...label, label: null },
              { ...label, ...pinOf(take) },
            ]
          : [label];
      }),
    );
    appendLabel(path, ...rows);
  }
}
