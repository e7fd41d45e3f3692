import { existsSync } from "node:fs";
import { join } from "node:path";
import { renameReferences, tasksReferringTo } from "../../authoring/tasks/take-references.ts";
import { columns, plain } from "../../base/plain-text.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { type CassetteReader, readCassette } from "../../cassette/cassette-reader.ts";
import { type CassetteWriter, writeCassette } from "../../cassette/cassette-writer.ts";
import { cutTake } from "../../cassette/copy.ts";
import { pinLabels } from "../../eval/calibrate/pin-labels.ts";
import type { WrittenTask } from "../../scoring/task/task-text.ts";
import { suitePaths } from "../../suite/config/suite-paths.ts";
import { defineCommand } from "../cli/command.ts";
import { print, printJson, warn } from "../terminal/terminal.ts";

const END_BY_OWNER =
  "If serve is writing it, POST /takes/TAKE/end ends it, where TAKE is default for the bare routes. Else let its command finish.";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("cassette", {
        type: "string",
        demandOption: true,
        describe: "A cassette or log, or a suite's or run's folder",
      })
      .option("rename", { type: "string", array: true, nargs: 2, describe: "Give take A the name B, in its tasks too" })
      .option("drop", { type: "string", describe: "Delete this take" })
      .option("cut", { type: "boolean", describe: "End the live take and start the next" })
      .option("json", { type: "boolean", describe: "A line of JSON per take" })
      .conflicts({ rename: ["drop", "cut"], drop: "cut" })
      .example("$0 takes demo.cassette --rename take-1 north-total", ""),

  async run({ cassette: given, rename, drop, cut, json }) {
    const path = [suitePaths(given).cassette, join(given, "run.cassette")].find((file) => existsSync(file)) ?? given;
    // Reading first refuses a missing file, which opening it to write would create.
    const summaries = readCassette(path, (cassette) =>
      rename || drop !== undefined || cut ? undefined : summarise(cassette),
    );
    if (!summaries) {
      const gone = rename?.[0] ?? drop;
      const tasks = gone === undefined ? [] : tasksReferringTo(path, gone);
      if (gone !== undefined) await pinLabels(path);
      const tidy = (cassette: CassetteWriter): string => {
        if (rename) return renameTake(cassette, rename, tasks);
        return drop === undefined ? cutLive(cassette) : dropTake(cassette, drop, tasks);
      };
      warn(writeCassette(path, tidy));
    } else if (json) for (const summary of summaries) await printJson(summary);
    else {
      const rows = summaries.map((take) => [
        take.take,
        take.status,
        take.origin,
        take.started_at.slice(0, 19),
        String(take.calls),
        take.servers.join(" "),
        take.world,
      ]);
      await print(
        columns([
          ["TAKE", "STATUS", "ORIGIN", "STARTED", "CALLS", "SERVERS", "WORLD"],
          ...rows.map((row) => row.map(plain)),
        ]).join("\n"),
      );
    }
    return 0;
  },
});

interface Summary {
  take: string;
  status: string;
  origin: string;
  world: string;
  task_id: string | null;
  started_at: string;
  servers: string[];
  calls: number;
}

function summarise(cassette: CassetteReader): Summary[] {
  return [...cassette.takes()].map((take) => {
    let calls = 0;
    for (const { tool } of cassette.exchanges(take)) if (tool !== undefined) calls++;
    return {
      take: take.name,
      status: cassette.status(take),
      origin: take.origin,
      world: take.world,
      task_id: take.taskId ?? null,
      started_at: new Date(take.startedAt).toISOString(),
      servers: [...new Set(cassette.connections(take).map(({ server }) => server))],
      calls,
    };
  });
}

function renameTake(cassette: CassetteWriter, [from = "", name = "", ...more]: string[], tasks: WrittenTask[]): string {
  if (more.length > 0) throw new RepriseError("usage", "Give --rename only once.");
  cassette.transaction(() => {
    cassette.updateTake(cassette.take(from), { name });
    renameReferences(tasks, name);
  });
  return `Renamed ${from} to ${name}${tasks.length > 0 ? `, also as the reference_take of ${named(tasks)}` : ""}.`;
}

function named(tasks: readonly WrittenTask[]): string {
  return tasks.map(({ task, entry }) => `task "${task.task_id}" (${entry.file})`).join(", ");
}

function dropTake(cassette: CassetteWriter, name: string, tasks: WrittenTask[]): string {
  const take = cassette.take(name);
  if (cassette.status(take) === "live") {
    const shared = cassette.liveSharedTakes().some(({ id }) => id === take.id);
    const next = shared ? "Stop its agent, or end it with --cut." : END_BY_OWNER;
    throw new RepriseError("take-live", `Take "${name}" is still being written. ${next}`);
  }
  if (tasks.length > 0) {
    const cure = "First name another take there, or delete the task";
    throw new RepriseError("take-conflict", `Take "${name}" is the reference_take of ${named(tasks)}. ${cure}.`);
  }
  cassette.dropTakes([take]);
  return `Dropped ${name}.`;
}

function cutLive(cassette: CassetteWriter): string {
  const cuts = cassette
    .liveSharedTakes()
    .map((take) => `Ended ${take.name} and started ${cutTake(cassette, take).name}.`);
  if (cuts.length > 0) return cuts.join("\n");
  const owned = [...cassette.takes()].find((take) => cassette.status(take) === "live");
  if (owned) {
    throw new RepriseError(
      "take-live",
      `Take "${owned.name}" is live, but no record or replay process has it. ${END_BY_OWNER}`,
    );
  }
  throw new RepriseError(
    "take-not-live",
    `${cassette.path} has no live take to cut. The next recording starts a new one anyway.`,
  );
}
