import { mkdirSync } from "node:fs";
import type { z } from "zod";
import { validate } from "../../base/document/validate.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { type Json, parseJson, stringifyJson } from "../../base/json/json.ts";
import { CassetteWriter } from "../../cassette/cassette-writer.ts";
import type { Take } from "../../cassette/records.ts";
import { type TaskSpec, taskSpecSchema } from "../../scoring/task/task-spec.ts";
import type { ServerConfig, ToolConfig } from "../../suite/config/config.ts";
import { configText } from "../../suite/config/config-text.ts";
import { type SuitePaths, suitePaths } from "../../suite/config/suite-paths.ts";
import { saveTask } from "../../suite/tasks/save-task.ts";
import { type ImportedTake, writeTake } from "./imported-take.ts";
import { BadRow, type RowPosition, Summary } from "./summary.ts";

/** Checks a row's value, with the errors that a user's own file would get. */
export function conform<Schema extends z.ZodType>(
  { file, line = 1 }: RowPosition,
  value: Json,
  schema: Schema,
): z.output<Schema> {
  return validate({ file, value, lineOf: () => line, sourceOf: () => undefined }, schema);
}

/** The suite that an importer fills. */
export class SuiteBuilder {
  readonly paths: SuitePaths;
  readonly summary: Summary = new Summary();
  readonly servers = new Map<string, ServerConfig>();
  readonly tools = new Map<string, ToolConfig>();
  readonly #ids = new Set<string>();
  /** From each source's name for a server to the one that it has here. */
  readonly #names = new Map<string, string>();
  #cassette: CassetteWriter | undefined;

  constructor(dir: string) {
    this.paths = suitePaths(dir);
  }

  get cassette(): CassetteWriter {
    this.#cassette ??= CassetteWriter.open(this.paths.cassette);
    return this.#cassette;
  }

  /** Lists the server in the config, under a name without the `.` or `__` that names here cannot hold. */
  server(original: string): string {
    let name = this.#names.get(original);
    if (name !== undefined) return name;
    name = original.replace(/\.|__+/g, "-") || "default";
    while (this.servers.has(name)) name += "-2";
    if (name !== original) this.summary.lose('Servers renamed, since a name holds no "." or "__"');
    this.#names.set(original, name);
    this.servers.set(name, {});
    return name;
  }

  hasTask(id: string): boolean {
    return this.#ids.has(id);
  }

  /** Checks a task and reserves its id. Nothing is written until `save`. */
  define(place: RowPosition, fields: object): TaskSpec {
    const task = conform(place, parseJson(stringifyJson(fields)), taskSpecSchema);
    if (this.hasTask(task.task_id)) throw new BadRow(`an earlier task has the id "${task.task_id}".`);
    this.#ids.add(task.task_id);
    return task;
  }

  save(task: TaskSpec): void {
    saveTask(this.paths.tasks, task);
    this.summary.tasks++;
  }

  addTake(take: ImportedTake): Take {
    if (this.cassette.findTake(take.name)) throw new BadRow(`an earlier row has the id "${take.name}".`);
    this.summary.takes++;
    return writeTake(this.cassette, take);
  }

  /** `own` are the user's ways to reach servers, which replace the source's. */
  finish(own: Readonly<Record<string, ServerConfig>>): void {
    for (const [original, server] of Object.entries(own)) {
      const name = this.#names.get(original) ?? original;
      if (this.servers.has(name)) this.servers.set(name, server);
    }
    const unreachable = [...this.servers.values()].filter(({ command, url }) => !command && !url).length;
    this.summary.lose("Servers with no command or URL; to go live, give them in reprise.yaml or --config", unreachable);
    mkdirSync(this.paths.tasks, { recursive: true });
    writeAtomically(this.paths.config, configText({ servers: sorted(this.servers), tools: sorted(this.tools) }));
  }

  close(): void {
    this.#cassette?.close();
  }
}

function sorted<Value>(map: ReadonlyMap<string, Value>): Record<string, Value> {
  return Object.fromEntries([...map].sort(([a], [b]) => (a < b ? -1 : 1)));
}
