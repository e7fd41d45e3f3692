/** What is demanded of a repository. The hash of a new commit differs from run to run, so it is never demanded. */

import { asArray, asObject, asString, type Json } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import { FactText } from "../../scoring/task/facts/fact-text.ts";
import type { ChangeCheckpoint } from "../../scoring/task/task-spec.ts";
import type { Draft } from "./draft.ts";
import { termsIn } from "./facts.ts";
import { quotesIn } from "./layout.ts";

type Demand = Omit<ChangeCheckpoint, "checkpoint_id" | "kind">;

export function gitDemands(change: Change, all: readonly Change[], draft: Draft): Demand[] {
  const { target, op } = change;
  const [, repository = "", kind, name = ""] =
    /^git:(.*?)\/(commit|branch|tag|index|HEAD|config|ref)(?:\/(.*))?$/.exec(target) ?? [];
  const { commit, message, files, parents, blob: _, ...rest } = asObject(change.after);
  if (op === "removed") return [{ target, op }];
  if (kind === "commit") {
    const [branch, merged] = [name.replace(/\/\d+$/, ""), asArray(parents)[1]];
    if (merged !== undefined && !change.made?.includes("parents")) return merge(repository, branch, merged);
    const after = { message: { facts: dictated(asString(message), files, draft) }, files: { equals: files ?? {} } };
    return [{ target: `git:${repository}/commit/${branch}/*`, op, after, count: 1 }];
  }
  if (commit === undefined) return [{ target, op, after: rest }];
  const isNew = change.made?.includes("commit");
  // The checkpoint of a new commit accounts for its branch.
  if (isNew && kind === "branch") return [];
  const inTree = (other: Change): boolean =>
    /^(?:file|record):/.test(other.target) && (repository === "." || other.target.includes(`:${repository}/`));
  if (kind === "branch" && op === "changed" && all.some(inTree)) return merge(repository, name, commit);
  const facts = dictated(asString(message), {}, draft);
  const pointer = isNew ? (draft.made.matcherFor("hash", commit, change) ?? { any: true }) : commit;
  return [{ target, op, after: { commit: pointer, ...(facts.length > 0 && { message: { facts } }) } }];
}

/** A merge may fast-forward or make a commit. Either way, the files that it brings in are demanded by themselves. */
function merge(repository: string, branch: string, merged: Json): Demand[] {
  return [
    { target: `git:${repository}/branch/${branch}`, op: "changed", after: { commit: { any: true } } },
    { target: `git:${repository}/commit/${branch}/*`, required: false, after: { parents: { contains: merged } } },
  ];
}

/** A message only describes the change, but for what the prompt says to put in it: a quotation, or an id. */
function dictated(message: string | undefined, files: Json | undefined, { sources }: Draft): string[] {
  const [text, paths] = [new FactText(message ?? ""), new FactText(Object.keys(asObject(files)).join("\n"))];
  const quotes = quotesIn(sources.prompt.plain).filter((quote) => text.holds(quote) && !paths.holds(quote));
  if (quotes.length > 0) return quotes;
  if (text.tokens.length > 1 && sources.prompt.plain.includes(text.plain)) return [text.plain];
  const isId = ({ kind, start }: { kind: string; start: number }): boolean =>
    kind === "id" || text.plain[start - 1] === "#";
  return termsIn(text.plain, sources).flatMap((term) =>
    isId(term) && term.from === "prompt" && !paths.holds(term.text) ? term.text : [],
  );
}
