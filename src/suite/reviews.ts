/** `reviews.json` in a suite: the tasks that someone has accepted or rejected after reading them beside their references. */
import { join } from "node:path";
import { z } from "zod";
import { parseOne } from "../base/document/document.ts";
import { readBytesIfPresent } from "../base/files/read-bytes.ts";
import { writeAtomically } from "../base/files/write-atomically.ts";

export const REVIEWS_FILE = "reviews.json";
export const DECISIONS = ["accepted", "rejected"] as const;
export type Decision = (typeof DECISIONS)[number];

const FORMAT = 1;

const reviewsSchema = z.strictObject({
  format: z.literal(FORMAT, `must be the number ${FORMAT}. A higher one needs a newer mcp-reprise`).optional(),
  accepted: z.array(z.string()).default([]),
  rejected: z.array(z.string()).default([]),
});

/** By task id. A task in both lists is rejected. */
export function readReviews(suite: string): Map<string, Decision> {
  const path = join(suite, REVIEWS_FILE);
  const bytes = readBytesIfPresent(path);
  if (!bytes) return new Map();
  const reviews = parseOne(path, bytes, reviewsSchema);
  return new Map(DECISIONS.flatMap((decision) => reviews[decision].map((task) => [task, decision] as const)));
}

/** The tasks that `run` leaves out. */
export function rejectedTasks(suite: string): Set<string> {
  return new Set([...readReviews(suite)].flatMap(([task, decision]) => (decision === "rejected" ? [task] : [])));
}

/** No decision takes the earlier one back. The lists are sorted, an id to a line, so that they merge well. */
export function reviewTask(suite: string, task: string, decision: Decision | undefined): void {
  const reviews = readReviews(suite);
  if (decision) reviews.set(task, decision);
  else reviews.delete(task);
  const lists = DECISIONS.map((name) => [name, [...reviews.keys()].filter((id) => reviews.get(id) === name).sort()]);
  const text = JSON.stringify({ format: FORMAT, ...Object.fromEntries(lists) }, null, 2);
  writeAtomically(join(suite, REVIEWS_FILE), `${text}\n`);
}
