import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { RepriseError } from "../../base/reprise-error.ts";
import { type CassetteReader, readCassette } from "../../cassette/cassette-reader.ts";
import { writeCassette } from "../../cassette/cassette-writer.ts";
import { copyRows, copyTake } from "../../cassette/copy.ts";
import { isSupplement } from "../../cassette/origin.ts";
import type { Take } from "../../cassette/records.ts";
import type { Gate } from "../../mcp/secrets/gate.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { defineConfig } from "../../suite/config/config.ts";
import { gateFor } from "../../suite/config/config-gate.ts";
import { loadSuite, type Suite, suitePaths } from "../../suite/suite.ts";
import { saveTask } from "../../suite/tasks/save-task.ts";

/** A folder that is missing or empty becomes a suite that can be replayed. */
export async function suiteToExtend(dir: string): Promise<Suite> {
  if (existsSync(dir) && (!statSync(dir).isDirectory() || readdirSync(dir).length > 0)) return loadSuite(dir);
  return { paths: suitePaths(dir), config: defineConfig({}, dir), tasks: [] };
}

/** An id that the suite does not use yet. One that the user chose is never changed. */
export function freeId({ tasks, paths }: Suite, id: string, chosen: boolean): string {
  const taken = new Set(tasks.map(({ task_id }) => task_id));
  if (chosen && taken.has(id))
    throw new RepriseError("task-exists", `${paths.dir} already has a task "${id}". Give another --id.`);
  let free = id;
  for (let copy = 2; taken.has(free); copy++) free = `${id}-${copy}`;
  return free;
}

/** The takes of `source` that the suite will hold once `takes` are added. An accepted tool must be served from those. */
export function takesAfterAdding({ paths }: Suite, source: CassetteReader, takes: readonly Take[]): Take[] {
  const held = existsSync(paths.cassette)
    ? readCassette(paths.cassette, (cassette) => new Set(Array.from(cassette.takes(), identityOf)))
    : undefined;
  return [...source.takes()].filter((take) => held?.has(identityOf(take)) || widens(take, takes));
}

/** Adds a task with its takes, the first of which is its reference, and returns the task's file. */
export function addTask(
  { paths, config }: Suite,
  task: TaskSpec,
  source: CassetteReader,
  takes: readonly Take[],
): string {
  mkdirSync(paths.dir, { recursive: true });
  const [reference] = writeCassette(
    paths.cassette,
    (cassette) =>
      cassette.transaction(() => {
        const held = [...cassette.takes()];
        if (held.length === 0) copyRows(source, source.rows({ id: 0 }), cassette, { id: 0 });
        return [...takes, ...[...source.takes()].filter((take) => widens(take, takes))].map((take) => {
          const answer = take.answer === undefined ? undefined : cassette.gate.passText(take.answer);
          // Another task may rest on the answer that a copy already has.
          const copies = held.filter(
            (other) =>
              identityOf(other) === identityOf(take) &&
              (other.answer ?? answer) === (answer ?? other.answer) &&
              holdsSame(cassette, other, source, take, cassette.gate),
          );
          const copy = copies.find(({ name }) => name === take.name) ?? copies[0];
          if (copy)
            return copy.answer === undefined && answer !== undefined ? cassette.updateTake(copy, { answer }) : copy;
          let { name } = take;
          for (let number = 1; cassette.findTake(name); number++)
            name = number === 1 ? task.task_id : `${task.task_id}-${number}`;
          return copyTake(source, take, cassette, { name });
        });
      }),
    gateFor(config),
  );
  return saveTask(paths.tasks, { ...task, reference_take: reference?.name });
}

/** Those of these takes that the suite holds only with other contents, as after `redact --personal`. */
export function redactedCopies({ paths, config }: Suite, source: CassetteReader, takes: readonly Take[]): Take[] {
  if (!existsSync(paths.cassette)) return [];
  return readCassette(paths.cassette, (cassette) => {
    const held = [...cassette.takes()];
    return takes.filter((take) => {
      const copies = held.filter((other) => identityOf(other) === identityOf(take));
      return copies.length > 0 && !copies.some((copy) => holdsSame(cassette, copy, source, take, gateFor(config)));
    });
  });
}

/** Whether a copy still has its original's messages, but for what the suite's gate hides in any case. */
function holdsSame(cassette: CassetteReader, copy: Take, source: CassetteReader, take: Take, gate: Gate): boolean {
  const [ours, theirs] = [[...cassette.rows(copy)], [...source.rows(take)]];
  return (
    ours.length === theirs.length &&
    theirs.every(({ bytes }, index) => {
      const held = ours[index]?.bytes;
      return held?.equals(bytes) || held?.toString() === gate.passText(bytes.toString());
    })
  );
}

/** A copy keeps these, even under another name. */
function identityOf({ world, startedAt, endedAt, origin }: Take): string {
  return `${origin} ${startedAt} ${endedAt} ${world}`;
}

function widens({ origin, world }: Take, takes: readonly Take[]): boolean {
  return isSupplement({ origin }) && takes.some((take) => take.world === world);
}
