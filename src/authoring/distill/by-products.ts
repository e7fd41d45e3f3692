/** The changes that a server makes by itself, such as to its own log. */

import { asObject, asString } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import { tokensOf } from "../../scoring/task/facts/tokens.ts";
import { lineEdit } from "../../scoring/task/lines.ts";
import type { Sources } from "./sources.ts";

/**
 * With no write at all, every change is one. Otherwise it is a file that no write names and that gained the time of
 * day. Each is named with the cure, and so is any other file that no write names.
 */
export function byProducts(
  changes: readonly Change[],
  wrote: boolean,
  sources: Sources,
  warn: (text: string) => void,
): Set<Change> {
  const repositories = [
    ...new Set(changes.flatMap(({ target }) => /^git:(.*?)\/(?:commit|branch|HEAD|index)\b/.exec(target)?.[1] ?? [])),
  ];
  const isExplained = (target: string): boolean => {
    const path = /^file:(.*)/s.exec(target)?.[1];
    if (!wrote || path === undefined) return wrote;
    const inRepository = repositories.some((folder) => folder === "." || path.startsWith(`${folder}/`));
    return inRepository || path.split("/").some((step) => sources.wasTarget(step));
  };
  const found = new Set<Change>();
  for (const change of changes) {
    const { target, before, after } = change;
    if (isExplained(target) || asObject(after ?? before).folder) continue;
    if (!wrote || gainedTime(change)) found.add(change);
    const outcome = found.has(change) ? "allows it and does not require it" : "may be wrong to require it";
    const pattern = patternOf(change).replace(/^file:/, "");
    warn(
      `No write explains the change to ${patternOf(change)}, so the task ${outcome}. If a server makes it by itself, as with a log, add "${pattern}" to sandbox.ignore in reprise.yaml.`,
    );
  }
  const kept = changes.filter((change) => !found.has(change) && !asObject(change.after ?? change.before).folder);
  for (const change of changes) {
    const { target, before, after } = change;
    if (!asObject(after ?? before).folder || isExplained(target)) continue;
    if (!kept.some((other) => other.target.includes(`:${target.slice("file:".length)}/`))) found.add(change);
  }
  return found;
}

/** What another run's by-product will match too. A log's name often holds the date, and its rows have new keys. */
export function patternOf({ target }: Change): string {
  if (target.startsWith("file:")) return target.replace(/[^/:]*$/, (name) => name.replace(/\d(?:.*\d)?/, "*"));
  return /^(?:row|record):.*\//.test(target) ? target.replace(/[^/]*$/, "*") : target;
}

function gainedTime({ before, after }: Change): boolean {
  return lineEdit(asString(before) ?? "", asString(after) ?? "").added.some(({ text }) =>
    tokensOf(text).some(
      ({ kind, text: token }) => kind === "instant" || kind === "time" || /^1\d{9}(?:\d{3})?$/.test(token),
    ),
  );
}
