import { check } from "../../../src/scoring/check/check.ts";
import { verdictText } from "../../../src/scoring/check/verdict-text.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { call, madeUpLog } from "../../support/made-up-log.ts";

/** The verdict on a made-up take, with the text that `check` would print. */
export function judged(fields, exchanges, take = {}, options = {}) {
  const verdict = check(madeUpLog(exchanges, take), defineTask({ task_id: "t", prompt: "Do it.", ...fields }), options);
  return { ...verdict, text: verdictText(verdict) };
}

/** The verdict on a take that made these changes through a local server. */
export function afterChanges(fields, changes, exchanges = [call("fs.write_file")]) {
  const sorted = changes.toSorted((a, b) => (a.target < b.target ? -1 : 1));
  return judged(fields, exchanges, { events: [{ type: "changes", servers: ["fs", "db"], changes: sorted }] });
}

export const added = (target, after, more = {}) => ({ target, op: "added", after, ...more });
export const changed = (target, before, after, more = {}) => ({ target, op: "changed", before, after, ...more });
export const removed = (target, before) => ({ target, op: "removed", before });
export const moved = (from, target, text) => ({ target, op: "moved", from, before: text, after: text });
export const change = (target, more = {}) => ({ kind: "change", target, ...more });
export const only = (...checkpoints) => ({ checkpoints, nothing_else: true });
export const assumed = (name, args = {}, text = "ok") =>
  call(name, args, text, { served: "assumed", note: { wrote: true } });
