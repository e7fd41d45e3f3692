import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { JsonObject } from "../../base/json/json.ts";
import { streamJsonRows } from "../../base/table/stream-json-rows.ts";
import type { Take } from "../../cassette/records.ts";
import { filledText, list, optional, text } from "../../scoring/task/fields.ts";
import { serversOf, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { type ServerConfig, writtenRules } from "../../suite/config/config.ts";
import { takeOfTrace } from "./dmcp-trace.ts";
import { renameServers } from "./rename-servers.ts";
import { conform, type SuiteBuilder } from "./suite-builder.ts";
import { BadRow, type RowPosition } from "./summary.ts";

const entrySchema = z.object({
  server_id: filledText,
  transport: optional(z.enum(["stdio", "sse", "streamable_http"])),
  dynamism: optional(z.enum(["static", "live_read", "stateful_write"])),
  description: optional(text),
  tags: list(filledText),
  command: optional(text),
  args: list(text),
  env: optional(z.record(z.string(), text)),
  endpoint: optional(text),
  headers: optional(z.record(z.string(), text)),
  requires_env: list(filledText),
});

/** A trace that became a take, and its tools as `SERVER.TOOL`. */
interface Traced {
  take: Take;
  tools: string[];
}

/** DynamicMCPBench's specs, traces and server manifest, in any order and told apart by their fields. */
export async function importDmcp(paths: readonly string[], suite: SuiteBuilder): Promise<void> {
  const tasks: TaskSpec[] = [];
  const traces = new Map<string, Traced>();
  const onlyReads = new Map<string, boolean>();

  const accept = (place: RowPosition, row: JsonObject): void => {
    if ("steps" in row) {
      const imported = takeOfTrace(place, row, suite);
      const listed = [...imported.servers].flatMap(([server, { tools = [] }]) =>
        tools.map(({ name }) => `${server}.${name}`),
      );
      const tools = [...listed, ...imported.calls.map(({ server, tool }) => `${server}.${tool}`)];
      traces.set(imported.name, { take: suite.addTake(imported), tools });
    } else if ("prompt" in row || "checkpoints" in row) {
      tasks.push(renameServers(suite.define(place, row), (name) => suite.server(name)));
    } else if (Array.isArray(row.servers) && !("trace_id" in row)) {
      for (const written of row.servers) {
        const entry = suite.summary.attempt(place, () => conform(place, written, entrySchema));
        if (!entry) continue;
        suite.servers.set(suite.server(entry.server_id), serverOf(entry));
        const unplaced = entry.command ? 0 : entry.requires_env.length;
        suite.summary.lose("Variables that a remote server requires; put them in its headers or URL", unplaced);
        if (entry.dynamism) onlyReads.set(suite.server(entry.server_id), entry.dynamism !== "stateful_write");
      }
    } else throw new BadRow("it is no spec (checkpoints), trace (steps) or manifest (servers).");
  };

  for (const file of paths.flatMap(jsonFilesAt)) {
    for await (const row of streamJsonRows(file)) {
      const place = { file, line: row.line };
      if ("message" in row) suite.summary.skip(place, row.message);
      else suite.summary.attempt(place, () => accept(place, row.cells));
    }
  }

  // A task is as dynamic as its most dynamic server, which settles those that no manifest lists.
  for (const task of tasks.filter(({ dynamism }) => dynamism === "static" || dynamism === "live_read")) {
    for (const server of serversOf(task)) if (!onlyReads.has(server)) onlyReads.set(server, true);
  }
  for (const { take, tools } of traces.values()) {
    const reads = tools.filter((tool) => onlyReads.get(tool.slice(0, tool.indexOf("."))));
    for (const tool of reads) suite.tools.set(tool, { effect: "read" });
    const rules = writtenRules({
      tools: Object.fromEntries(reads.map((tool) => [tool, { effect: "read" }])),
      shared_state: [],
    });
    suite.cassette.updateTake(take, { meta: { rules } });
  }
  for (const task of tasks)
    suite.save({ ...task, reference_take: claim(traces.get(task.source_trace_id ?? ""), task, suite) });
}

/** The first task of a trace gives the take its name. */
function claim(traced: Traced | undefined, { task_id }: TaskSpec, suite: SuiteBuilder): string | undefined {
  if (!traced) suite.summary.lose("Tasks whose trace was not given, which can only run live");
  else if (traced.take.taskId === undefined) {
    const name = suite.cassette.findTake(task_id) ? traced.take.name : task_id;
    traced.take = suite.cassette.updateTake(traced.take, { name, taskId: task_id });
  }
  return traced?.take.name;
}

function serverOf(entry: z.output<typeof entrySchema>): ServerConfig {
  const { command, args, endpoint = "", headers, transport, description, tags } = entry;
  const about = { description, tags: tags.length > 0 ? tags : undefined };
  if (/^https?:\/\//i.test(endpoint))
    return { url: endpoint, headers, transport: transport === "sse" ? "sse" : "http", ...about };
  const env = { ...entry.env, ...Object.fromEntries(entry.requires_env.map((name) => [name, `\${env:${name}}`])) };
  return command ? { command, args, env: Object.keys(env).length > 0 ? env : undefined, ...about } : about;
}

function jsonFilesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.jsonl?$/i.test(name) && !/(?:^|[/\\])\./.test(name))
    .sort()
    .map((name) => join(path, name));
}
