import type { Json } from "../json/json.ts";
import { RepriseError } from "../reprise-error.ts";

export type Path = readonly PropertyKey[];

/** One value of a user's file, with the way back to where each part of it was written. */
export interface Entry {
  readonly file: string;
  readonly value: Json;
  /** The line of the field at `path`, or of the nearest enclosing one that exists. */
  lineOf(path: Path): number;
  /** An unquoted scalar as it was typed: `1.10`, not `1.1`. */
  sourceOf(path: Path): string | undefined;
}

/** `checkpoints[1].kind` */
export function fieldName(path: Path): string {
  return path
    .map((step, index) => {
      if (typeof step === "number") return `[${step}]`;
      return /^[\w$-]+$/.test(String(step)) ? `${index ? "." : ""}${String(step)}` : `[${JSON.stringify(step)}]`;
    })
    .join("");
}

/** `tasks/a.yaml:7: checkpoints[1].kind: ...` */
export function describeAt(entry: Entry, path: Path, problem: string): string {
  return `${entry.file}:${entry.lineOf(path)}: ${path.length ? `${fieldName(path)}: ` : ""}${problem}`;
}

/** For a fault that a schema cannot see, such as an id used twice. */
export function errorAt(entry: Entry, path: Path, problem: string): RepriseError {
  return new RepriseError("bad-document", describeAt(entry, path, problem));
}

export function syntaxError(file: string, line: number, problem: string): RepriseError {
  return new RepriseError("bad-syntax", `${file}:${line}: ${problem}`);
}

export function valueAt(value: Json | undefined, path: Path): Json | undefined {
  let found = value;
  for (const step of path) {
    if (typeof found !== "object" || found === null || !Object.hasOwn(found, step)) return undefined;
    found = (found as Record<PropertyKey, Json>)[step];
  }
  return found;
}

/** The part of an entry at `base`, as an entry of its own. */
export function partOf(entry: Entry, base: Path): Entry {
  return {
    file: entry.file,
    value: valueAt(entry.value, base) ?? null,
    lineOf: (path) => entry.lineOf([...base, ...path]),
    sourceOf: (path) => entry.sourceOf([...base, ...path]),
  };
}
