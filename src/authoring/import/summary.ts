import { plain, print, warn } from "../../apps/terminal/terminal.ts";
import { EXIT, type ExitCode, RepriseError } from "../../base/reprise-error.ts";

const MAX_LISTED = 200;

/** Where a row stands in its file. */
export interface Place {
  file: string;
  line?: number;
}

/** A row that cannot be carried over. The others still are. */
export class BadRow extends Error {}

/** What an import or export did, and what it could not. */
export class Summary {
  tasks = 0;
  takes = 0;
  /** One line for each row that was left out. */
  readonly skipped: string[] = [];
  /** What was lost or changed on the way, with how often. */
  readonly losses = new Map<string, number>();

  skip({ file, line }: Place, problem: string): void {
    this.skipped.push(`${file}${line ? `:${line}` : ""}: ${problem}`);
  }

  lose(what: string, count = 1): void {
    if (count > 0) this.losses.set(what, (this.losses.get(what) ?? 0) + count);
  }

  /** Undefined if the row was bad. */
  attempt<Result>(place: Place, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (error instanceof BadRow) this.skip(place, error.message);
      // A document's faults name their own place.
      else if (error instanceof RepriseError && /^bad-/.test(error.code)) this.skipped.push(error.message);
      else throw error;
      return undefined;
    }
  }
}

export function listSkipped({ skipped }: Summary): string[] {
  const more = skipped.length > MAX_LISTED ? [`And ${skipped.length - MAX_LISTED} more.`] : [];
  return [...skipped.slice(0, MAX_LISTED), ...more];
}

/** Returns the exit code, which says whether anything was skipped. */
export function printSummary(summary: Summary, out: string): ExitCode {
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const { tasks, takes, skipped, losses } = summary;
  for (const line of listSkipped(summary)) warn(line);
  print(plain(`Wrote ${counted(tasks, "task")} and ${counted(takes, "take")} to ${out}.`));
  if (skipped.length > 0) print(`Skipped ${counted(skipped.length, "row")}.`);
  if (losses.size > 0) print("Not carried over as it was:");
  for (const [what, count] of losses) print(plain(`${String(count).padStart(7)}  ${what}`));
  return skipped.length > 0 ? EXIT.failed : EXIT.done;
}
