import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { z } from "zod";
import { asObject, parseJson } from "../../base/json/json.ts";
import { messageOf, RepriseError } from "../../base/reprise-error.ts";
import {
  type Attempt,
  attemptKey,
  attemptSchema,
  manifestSchema,
  RUN_FILES,
  RUN_FORMAT,
  type RunManifest,
  type RunTask,
  runTaskSchema,
} from "./run-format.ts";
import { wholeLines } from "./whole-lines.ts";

export function isRun(path: string): boolean {
  return existsSync(join(path, RUN_FILES.manifest));
}

/** The read side of a run's folder. It holds no file open, and may read a run that is still going. */
export class RunReader {
  readonly folder: string;
  readonly manifest: RunManifest;

  static open(folder: string): RunReader {
    if (!isRun(folder)) {
      const found = existsSync(folder) ? `has no ${RUN_FILES.manifest}` : "does not exist";
      throw new RepriseError("run-missing", `${folder} ${found}. Give the folder that was the --out of "reprise run".`);
    }
    const path = join(folder, RUN_FILES.manifest);
    const value = parsed(readFileSync(path, "utf8"), path);
    const { format } = asObject(value);
    if (typeof format === "number" && format > RUN_FORMAT) {
      const message = `${folder} has format version ${format}, newer than the ${RUN_FORMAT} that this Reprise reads. Upgrade mcp-reprise.`;
      throw new RepriseError("run-newer", message);
    }
    return new RunReader(folder, validated(value, manifestSchema, path));
  }

  constructor(folder: string, manifest: RunManifest) {
    this.folder = folder;
    this.manifest = manifest;
  }

  /** The cassette that holds each attempt's take. */
  get logPath(): string {
    return join(this.folder, RUN_FILES.log);
  }

  /** The suite or pack that was run, as a command would take it. It may have been moved or edited since. */
  get suitePath(): string {
    const { path } = this.manifest.suite;
    return path === "starter" ? path : resolve(this.folder, path);
  }

  /** This shard's tasks. Each should have k attempts; any that `attempts` lacks is missing. */
  *tasks(): Generator<RunTask> {
    const path = join(this.folder, RUN_FILES.tasks);
    if (!existsSync(path)) throw damaged(path, "it is missing");
    let found = 0;
    for (const [task] of records(path, runTaskSchema)) {
      found++;
      yield task;
    }
    // A task that is lost would leave every rate without a word.
    const { tasks, shard: { index, count } = { index: 1, count: 1 } } = this.manifest;
    const due = Math.floor((tasks.count - index) / count) + 1;
    if (found < due) throw damaged(path, `it has whole lines for ${found} of its ${due} tasks`);
  }

  /** The result that stands for each attempt, in the order in which they ended. A later result replaces an earlier one. */
  *attempts(): Generator<Attempt> {
    const path = join(this.folder, RUN_FILES.attempts);
    const latest = new Map<string, number>();
    for (const [attempt, line] of records(path, attemptSchema.pick({ task_id: true, attempt: true }).strip()))
      latest.set(attemptKey(attempt), line);
    const standing = new Set(latest.values());
    latest.clear();
    for (const [attempt] of records(path, attemptSchema, (line) => standing.has(line))) yield attempt;
  }
}

function* records<Shape>(
  path: string,
  schema: z.ZodType<Shape>,
  wanted: (line: number) => boolean = () => true,
): Generator<[Shape, number]> {
  for (const { text, number } of wholeLines(path)) {
    if (!wanted(number) || text.trim() === "") continue;
    const place = `${path}, line ${number},`;
    yield [validated(parsed(text, place), schema, place), number];
  }
}

function parsed(text: string, place: string): unknown {
  try {
    return parseJson(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw damaged(place, messageOf(error));
  }
}

function validated<Shape>(value: unknown, schema: z.ZodType<Shape>, place: string): Shape {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw damaged(place, [issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}

function damaged(place: string, cause: string): RepriseError {
  return new RepriseError(
    "run-damaged",
    `${place} is damaged (${cause}). Restore it from a copy, or run again into a new folder.`,
  );
}
