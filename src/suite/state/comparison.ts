/**
 * State is one map from target to value. Readers fill in both sides, and may leave out whatever they can tell to be
 * the same on both, which is what keeps a large state cheap.
 */

import { createHash } from "node:crypto";
import { canonicalJson, type Json, type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import type { Ignored } from "./ignored.ts";

export type Side = "before" | "after";
export const SIDES = ["before", "after"] as const;

export class Comparison {
  readonly before = new Map<string, Json>();
  readonly after = new Map<string, Json>();
  /** The fields of a value that its store can fill by itself. */
  readonly made = new Map<string, string[]>();
  readonly ignored: Ignored;

  constructor(ignored: Ignored) {
    this.ignored = ignored;
  }

  set(side: Side, target: string, value: Json, made: string[] = []): void {
    if (this.ignored.hasTarget(target)) return;
    this[side].set(target, this.ignored.withoutFields(target, value));
    if (side === "after" && made.length > 0) this.made.set(target, made);
  }

  /** Adds a row or record under its key. One that has no key of its own is named by its content, after a `~`. */
  add(side: Side, parent: string, key: string | undefined, value: Json, made?: string[]): void {
    const stem = `${parent}/${key ?? `~${digestOf(this.ignored.withoutFields(`${parent}/~`, value)).slice(0, 12)}`}`;
    const number = (this.#copies[side].get(stem) ?? 0) + 1;
    this.#copies[side].set(stem, number);
    this.set(side, number === 1 ? stem : `${stem}~${number}`, value, made);
  }

  readonly #copies = { before: new Map<string, number>(), after: new Map<string, number>() };
}

export function digestOf(value: Json): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex");
}

/** A name or key as one step of a target's path. */
export function stepOf(name: Json | undefined): string {
  const text = typeof name === "string" ? name : stringifyJson(name);
  return text.replace(/^~|[%/#,]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`) || "%00";
}

export function unreadable(source: string, cause: string): RepriseError {
  return new RepriseError(
    "state-unreadable",
    `Cannot read the state of ${source}: ${cause.replace(/\.$/, "")}.`,
    EXIT.setup,
  );
}

export function pastLimit(what: string): RepriseError {
  return new RepriseError(
    "state-limit",
    `${what}, which is past the limit. Leave some out with sandbox.ignore.`,
    EXIT.setup,
  );
}

/** Without the fields that are absent or empty. */
export function present(fields: JsonObject): JsonObject {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || value === null || (typeof value === "object" && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}
