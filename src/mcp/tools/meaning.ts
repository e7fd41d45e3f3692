/** What the names of a tool and its arguments say that they are for. The words are in vocabulary.ts. */

import type { Leaf } from "../../base/json/json.ts";
import { WORKDIR } from "../wire/workdir.ts";
import {
  CODE_NAME,
  COMMIT_NAME,
  FREE_TEXT,
  LABEL_NAME,
  LISTING_WORDS,
  LOCATOR_NAME,
  MOVING_VERBS,
  NOT_A_PATH,
  OVERWRITING_VERBS,
  PATH_NAME,
  PRESENTATION,
  PROSE,
  plainName,
  QUERIES,
  REMOVING_VERBS,
  REPLACEMENT_NAME,
  SIZE_LIMITS,
  SQL,
  wordsOf,
} from "./vocabulary.ts";

/** Whether an argument holds wording. All others are identifiers, whose case counts. */
export function isProse(name: string, value: string): boolean {
  const plain = plainName(name);
  return (FREE_TEXT.has(plain) || QUERIES.has(plain) || PROSE.test(plain)) && !SQL.test(value);
}

/** Whether an argument is certainly a path, so that its spellings may count as one. */
export function isPath(name: string, value = ""): boolean {
  const plain = plainName(name);
  return value.startsWith(WORKDIR) || (PATH_NAME.test(plain) && !NOT_A_PATH.test(plain) && !value.includes("://"));
}

/** The same for an argument of one tool. A journey has a `destination` too, so that takes a tool or a value of files. */
export function isPathFor(tool: string, name: string, value = ""): boolean {
  if (!/^(?:source|destination)s?$/.test(plainName(name))) return isPath(name, value);
  return (
    isPath(name, value) && (/[/\\.]/.test(value) || familyOf(tool) === "moves" || /copy|file|dir|folder/i.test(tool))
  );
}

/** Whether an argument could be a path, which is enough to doubt an answer or to withhold a call. */
export function mayBePath(name: string, value = ""): boolean {
  return PATH_NAME.test(plainName(name)) || value.startsWith("/") || value.startsWith(WORKDIR);
}

/** `entityNames` and `entity_name` are one kind, and so are all the names for a path, and for a commit. */
export function kindOf(name: string): string {
  const plain = plainName(name);
  if (COMMIT_NAME.test(plain)) return "commit";
  return isPath(name) ? "path" : plain.replace(/ies$/, "y").replace(/(?<!s)s$/, "");
}

/** `label` sorts a thing without naming it, `locator` only finds the place of an edit, and `option` changes no effect. */
export type Role = "path" | "identifier" | "prose" | "code" | "label" | "locator" | "option";

export function roleOf(name: string, value: Leaf): Role {
  const plain = plainName(name);
  if (value === null || value === "" || typeof value === "boolean" || PRESENTATION.has(plain)) return "option";
  if (typeof value !== "string") return SIZE_LIMITS.has(plain) && plain !== "count" ? "option" : "identifier";
  if (CODE_NAME.test(plain)) return "code";
  if (LOCATOR_NAME.test(plain)) return "locator";
  if (isProse(name, value) || SQL.test(value) || REPLACEMENT_NAME.test(plain) || value.includes("\n")) return "prose";
  if (isPath(name, value)) return "path";
  return LABEL_NAME.test(plain) ? "label" : "identifier";
}

export function hasWord(tool: string, list: ReadonlySet<string>): boolean {
  return wordsOf(tool).some((word) => list.has(word));
}

export type Family = "removes" | "moves" | "writes";

export function familyOf(tool: string): Family {
  return hasWord(tool, REMOVING_VERBS) ? "removes" : hasWord(tool, MOVING_VERBS) ? "moves" : "writes";
}

/** Whether a tool's name leaves no doubt that it replaces what its target held. */
export function overwrites(tool: string): boolean {
  return hasWord(tool, OVERWRITING_VERBS);
}

export function isListing(tool: string): boolean {
  return hasWord(tool, LISTING_WORDS);
}
