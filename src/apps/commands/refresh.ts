import { dirname } from "node:path";
import { stringifyJson } from "../../base/json/json.ts";
import { clip, columns, plain } from "../../base/plain-text.ts";
import { EXIT, type ExitCode, RepriseError, worstExit } from "../../base/reprise-error.ts";
import { readCassette } from "../../cassette/cassette-reader.ts";
import type { Comparison } from "../../live/compare-take.ts";
import { STATUSES, type Status } from "../../live/drift.ts";
import { Halt } from "../../live/pace.ts";
import { refresh } from "../../live/refresh.ts";
import { type StaleTask, staleTasks } from "../../live/stale-tasks.ts";
import { quoted } from "../../replay/cure.ts";
import { defineCommand } from "../cli/command.ts";
import { liveInput, liveOptions } from "../cli/live-options.ts";
import { paint, print, printJson, warn } from "../terminal/terminal.ts";

const COLOURS = {
  identical: "green",
  drifted: "yellow",
  schema_changed: "yellow",
  broken: "red",
  skipped: "dim",
} as const;

export default defineCommand({
  options: (yargs) =>
    liveOptions(yargs)
      .option("update", { type: "boolean", describe: "Add today's answers as new takes, in a new world" })
      .option("fail-on", {
        choices: ["any", "breaking"] as const,
        default: "any" as const,
        describe:
          "Which differences exit with 1. A new optional argument, tool, output field or description does not break",
      })
      .example("$0 refresh demo.cassette --config reprise.yaml", ""),

  async run(flags) {
    const { json, update = false } = flags;
    const counts = new Map<string, Map<Status, number>>();
    const codes = new Set<ExitCode>();
    const breaks: Comparison[] = [];
    let take: string | undefined;
    const onComparison = async ({ failure, ...comparison }: Comparison): Promise<void> => {
      const { server, status, breaking } = comparison;
      if (breaking) breaks.push({ ...comparison, diff: undefined });
      const counted = flags["fail-on"] === "any" ? status !== "identical" : breaking;
      const ofServer = counts.get(server) ?? new Map<Status, number>();
      counts.set(server, ofServer.set(status, (ofServer.get(status) ?? 0) + 1));
      if (failure === "start") codes.add(EXIT.setup);
      else if (status !== "skipped") codes.add(counted && (!update || status === "broken") ? EXIT.failed : EXIT.done);
      if (json) return void (await printJson(comparison));
      if (take !== comparison.take) await print(paint("bold", `Take ${plain(comparison.take)}`));
      take = comparison.take;
      await print(linesOf(comparison).join("\n"));
    };
    const input = await liveInput(flags);
    const added = await refresh({ ...input, update, onComparison }).catch((error: unknown) => {
      throw error instanceof Halt
        ? new RepriseError("interrupted", "Interrupted. Nothing was changed.", EXIT.failed)
        : error;
    });
    const rows = [...counts].map(([server, found]) => [
      plain(server),
      ...STATUSES.map((status) => String(found.get(status) ?? 0)),
    ]);
    if (!json) await print(["", ...columns([["server", ...STATUSES.map(labelOf)], ...rows])].join("\n"));
    for (const { name, world } of added) warn(`Added take "${name}" in world "${world}".`);
    if (update && added.length === 0) warn("Nothing was added, since no take could be asked again in full.");
    const stale =
      added.length === 0 ? [] : readCassette(input.cassette, (cassette) => staleTasks(cassette, input.tasks, breaks));
    for (const one of stale) warn(staleNotice(one, dirname(input.cassette)));
    return codes.size === 0 ? EXIT.inconclusive : worstExit(codes);
  },
});

function staleNotice({ task, cause }: StaleTask, suite: string): string {
  const { server, tool, method, status, reason } = cause;
  const why = reason?.split("; ").at(-1) ?? (status === "drifted" ? "it answers otherwise" : "its schema has changed");
  const command = ["reprise", "capture", suite, "--id", task.task_id, "--force", "--prompt", task.prompt]
    .map(quoted)
    .join(" ");
  const notice = `The reference of task "${task.task_id}" no longer fits ${server}.${tool ?? method}: ${why}. Capture it again: ${command} --agent CMD`;
  return notice.split("\n").map(plain).join("\n");
}

function labelOf(status: Status): string {
  return status.replace("_", " ");
}

function linesOf({ breaking, status, server, method, tool, arguments: args, reason, diff = [] }: Comparison): string[] {
  const request = tool === undefined ? `${server} ${method}` : `${server}.${tool}`;
  const given = Object.keys(args).length > 0 ? ` ${clip(stringifyJson(args), 80)}` : "";
  const details = [
    ...(reason?.split("\n").map(plain) ?? []),
    ...diff.map((line) => paint(line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : "dim", plain(line))),
  ];
  return [
    `  ${paint(COLOURS[status], labelOf(status).padEnd(14))}  ${plain(request)}${given}${status === "schema_changed" && breaking ? "  (breaking)" : ""}`,
    ...details.map((line) => `      ${line}`),
  ];
}
