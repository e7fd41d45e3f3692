import { hasCode, messageOf } from "../../base/reprise-error.ts";

const MAX_LISTED = 200;

/** Where a row stands in its file. */
export interface RowPosition {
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

  skip({ file, line }: RowPosition, problem: string): void {
    this.skipped.push(`${file}${line ? `:${line}` : ""}: ${problem}`);
  }

  lose(what: string, count = 1): void {
    if (count > 0) this.losses.set(what, (this.losses.get(what) ?? 0) + count);
  }

  /** Undefined if the row was bad. */
  attempt<Result>(place: RowPosition, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (error instanceof BadRow) this.skip(place, error.message);
      // A document's faults name their own place.
      else if (hasCode(error, "bad-document", "bad-encoding", "bad-syntax", "bad-table"))
        this.skipped.push(messageOf(error));
      else throw error;
      return undefined;
    }
  }
}

export function listSkipped({ skipped }: Summary): string[] {
  const more = skipped.length > MAX_LISTED ? [`And ${skipped.length - MAX_LISTED} more.`] : [];
  return [...skipped.slice(0, MAX_LISTED), ...more];
}
