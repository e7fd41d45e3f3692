/** What a take was to bring about, beside what it did. */
import type { Change } from "../../../cassette/changes.ts";
import type { AnswerResult } from "../../../scoring/check/verdict.ts";

export interface Outcome {
  /** What went wrong comes first. */
  rows: OutcomeRow[];
  /** Why the changes are not known. */
  unknown?: string;
  /** The recorded take whose changes stand in for its own. */
  reusedFrom?: string;
}

export interface OutcomeRow {
  /** `other` holds the changes that the verdict does not name. */
  kind: "change" | "write" | "answer" | "nothing-else" | "extra" | "other";
  /** The checkpoint, for the first three kinds. */
  id?: string;
  rule: string;
  held: boolean | null;
  reason?: string;
  /** What the take changed there. */
  changes?: ShownChanges;
  /** What the reference changed, where the take fell short. */
  expected?: ShownChanges;
  /** The call that made the write, or came nearest to it. */
  seq?: number;
  answer?: AnswerResult;
}

export interface ShownChanges {
  groups: (FileDiff | RowTable | CommitList)[];
  /** How many changes are left out. */
  more: number;
}

/** Also for a record, a table's schema, and whatever of git is no commit. */
export interface FileDiff extends Pick<Change, "op" | "target" | "from"> {
  form: "diff";
  /** Each starts with `+`, `-` or a space. */
  lines: string[];
  moreLines: number;
}

export interface RowTable {
  form: "rows";
  /** `SOURCE/TABLE`. */
  place: string;
  columns: string[];
  /** A cell has `was` only if its value changed. */
  rows: { key: string; op: Change["op"]; cells: { value: string; was?: string }[] }[];
}

export interface CommitList {
  form: "commits";
  /** `REPO, branch BRANCH`. */
  place: string;
  commits: { hash: string; message: string; files: string[] }[];
}

/** How one server answered the take's calls. */
export interface ServerUse {
  server: string;
  how: "local" | "live" | "replayed" | "assumed";
  calls: number;
}
