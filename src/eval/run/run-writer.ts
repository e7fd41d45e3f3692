import { appendFileSync, closeSync, ftruncateSync, openSync } from "node:fs";
import { join } from "node:path";
import { storageError } from "../../base/files/storage-error.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { stringifyJson } from "../../base/json/json.ts";
import { type Attempt, RUN_FILES, type RunManifest, type RunTask } from "./run-format.ts";
import { wholeLines } from "./whole-lines.ts";

/** Adds results to a run's folder. Each one is in the file, whole or not at all, before `add` returns. */
export class RunWriter {
  readonly #path: string;
  readonly #file: number;
  #size = 0;

  /** Starts a run, or carries one on with the results that it has. */
  static open(folder: string, manifest: RunManifest, tasks: Iterable<RunTask>): RunWriter {
    try {
      // The manifest makes the folder a run, so it comes last.
      writeAtomically(join(folder, RUN_FILES.tasks), Array.from(tasks, (task) => `${stringifyJson(task)}\n`).join(""));
      writeAtomically(join(folder, RUN_FILES.manifest), `${stringifyJson(manifest, 2)}\n`);
      return new RunWriter(join(folder, RUN_FILES.attempts));
    } catch (error) {
      throw storageError(folder, error);
    }
  }

  private constructor(path: string) {
    this.#path = path;
    for (const { end } of wholeLines(path)) this.#size = end;
    this.#file = openSync(path, "a");
    ftruncateSync(this.#file, this.#size);
  }

  add(attempt: Attempt): void {
    const line = Buffer.from(`${stringifyJson(attempt)}\n`);
    try {
      appendFileSync(this.#file, line);
      this.#size += line.length;
    } catch (error) {
      ftruncateSync(this.#file, this.#size);
      throw storageError(this.#path, error);
    }
  }

  close(): void {
    closeSync(this.#file);
  }
}
