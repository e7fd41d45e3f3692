/** What a take changed in its sandbox, as its log holds it. docs/local.md describes each kind of target. */

import type { Json } from "../base/json/json.ts";
import type { TakeEvent } from "./records.ts";

export const CHANGE_OPS = ["added", "changed", "removed", "moved"] as const;

export type Change = {
  /** `file:`, `row:`, `table:`, `git:` or `record:`, then a path. */
  target: string;
  op: (typeof CHANGE_OPS)[number];
  /** The whole value, not only the part that differs. Absent for what was added. */
  before?: Json;
  /** Absent for what was removed. */
  after?: Json;
  /** The earlier target of a file that was moved. */
  from?: string;
  /** The fields of `after` that the store can fill by itself, such as a new row's key or a commit's hash. */
  made?: string[];
};

export interface ChangesEvent extends TakeEvent {
  type: "changes";
  /** The servers that are judged by these changes: the local ones, also where `--no-local` replayed them. */
  servers: string[];
  /** Sorted by target. Absent if they are not known. */
  changes?: Change[];
  /** Why they are not known, as a sentence with the cure. */
  unknown?: string;
  /** The take of the cassette whose changes were reused. */
  reused_from?: string;
}

/** Undefined for a take that had no sandbox, or was logged in format 1. */
export function changesIn(events: readonly TakeEvent[]): ChangesEvent | undefined {
  return events.findLast((event): event is ChangesEvent => event.type === "changes");
}
