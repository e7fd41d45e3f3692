import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { columns, plain } from "../../base/plain-text.ts";
import { messageOf, RepriseError } from "../../base/reprise-error.ts";
import { type CassetteReader, readCassette } from "../../cassette/cassette-reader.ts";
import { type CassetteWriter, writeCassette } from "../../cassette/cassette-writer.ts";
import { cutTake } from "../../cassette/copy.ts";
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
      .option("rename", { type: "string", array: true, nargs: 2, describe: "Give take A the name B" })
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
      warn(
        writeCassette(path, (cassette) =>
          rename ? renameTake(cassette, rename) : drop === undefined ? cutLive(cassette) : dropTake(cassette, drop),
        ),
      );
      const gone = rename?.[0] ?? drop;
      if (gone !== undefined) await warnOfTasks(path, gone);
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

function renameTake(cassette: CassetteWriter, [from = "", name = "", ...more]: string[]): string {
  if (more.length > 0) throw new RepriseError("usage", "Give --rename only once.");
  cassette.updateTake(cassette.take(from), { name });
  return `Renamed ${from} to ${name}.`;
}

function dropTake(cassette: CassetteWriter, name: string): string {
  const take = cassette.take(name);
  if (cassette.status(take) === "live") {
    const shared = cassette.liveSharedTakes().some(({ id }) => id === take.id);
    const next = shared ? "Stop its agent, or end it with --cut." : END_BY_OWNER;
    throw new RepriseError("take-live", `Take "${name}" is still being written. ${next}`);
  }
  cassette.dropTakes([take]);
  return `Dropped ${name}.`;
}

/** Tasks name their reference, and are the user's own files. */
async function warnOfTasks(cassette: string, name: string): Promise<void> {
  const paths = suitePaths(dirname(cassette));
  if (basename(cassette) !== basename(paths.cassette) || !existsSync(paths.tasks)) return;
  const { readTasks } = await import("../../suite/tasks/load-tasks.ts");
  try {
    for (const { task } of readTasks(paths.tasks)) {
      if (task.reference_take === name)
        warn(`Task "${task.task_id}" still has "${name}" as its reference_take. Correct it before the next run.`);
    }
  } catch (error) {
    warn(`No task was checked for a reference to "${name}": ${messageOf(error)}`);
  }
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
