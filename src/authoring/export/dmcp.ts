import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { asObject, asString, type Json, mapStrings, parseJson, stringifyJson } from "../../base/json/json.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { classify } from "../../mcp/tools/effect.ts";
import { ruleFor } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { expandWorkdir, REPLAY_WORKDIR } from "../../mcp/wire/workdir.ts";
import { check } from "../../scoring/check/check.ts";
import { serversOf } from "../../scoring/task/task-spec.ts";
import { referenceTakeOf } from "../../stage/reference-take.ts";
import { rulesOf } from "../../suite/config/config.ts";
import type { Source } from "../../suite/pack/open-source.ts";
import { rejectedTasks } from "../../suite/reviews.ts";
import { renameServers } from "../import/rename-servers.ts";
import type { Summary } from "../import/summary.ts";
import type { SecretScan } from "../redact/secret-scan.ts";
import type { SuiteFiles } from "../redact/suite-files.ts";
import { narrowTask } from "./dmcp-narrow.ts";
import { withoutOutcomes } from "./dmcp-outcomes.ts";
import { manifestEntryOf, specOf } from "./dmcp-spec.ts";
import { toolCallsOf, toolsOf, traceOf } from "./dmcp-trace.ts";
import { writeJsonLines } from "./line-file.ts";

/** Writes `traces.jsonl`, `specs.jsonl` and `manifest.json` as DynamicMCPBench's tools load them. */
export async function exportDmcp(
  source: Source,
  { config, tasks }: SuiteFiles,
  out: string,
  scan: SecretScan,
  summary: Summary,
): Promise<void> {
  const unrecorded = source.kind === "suite" && !existsSync(source.cassette);
  const cassette = unrecorded ? undefined : CassetteReader.open(source.cassette);
  const rules = rulesOf(config);
  const ids = new Map<string, string>();
  const idOf = (server: string): string => ids.get(server) ?? server;
  /** Whether all the tools of each recorded server are reads. */
  const onlyRead = new Map<string, boolean>();
  const scanned = async (place: string, value: unknown): Promise<Json> => {
    const json = mapStrings(parseJson(stringifyJson(value)), (text) => expandWorkdir(text, REPLAY_WORKDIR));
    await scan.json(place, stringifyJson(json));
    return json;
  };

  async function* traces(reader: CassetteReader): AsyncGenerator<Json> {
    for (const take of reader.takes()) {
      const log = reader.takeLog(take);
      for (const [server, kept] of Object.entries(asObject(asObject(take.meta.dmcp).servers))) {
        ids.set(server, asString(asObject(kept).server_id) ?? server);
      }
      for (const { server } of log.connections) {
        const called = toolCallsOf(log).flatMap((call) => (call.server === server ? [{ name: call.tool }] : []));
        const tools = new Map([...called, ...toolsOf(log, server)].map((tool) => [String(tool.name), tool]));
        const effects = [...tools].map(([name, tool]) => classify(name, tool, ruleFor(rules, server, name)).effect);
        if (effects.length > 0)
          onlyRead.set(server, onlyRead.get(server) !== false && effects.every((effect) => effect === "read"));
      }
      summary.lose(
        "Exchanges of resources and prompts",
        log.exchanges.filter(({ method, tool }) => isCall(method) && !tool).length,
      );
      summary.takes++;
      const goal = tasks.find((task) => task.reference_take === take.name || task.task_id === take.taskId)?.prompt;
      yield scanned(`take "${take.name}"`, traceOf(log, { goal, servers: config.servers, idOf }));
    }
  }

  async function* specs(): AsyncGenerator<Json> {
    const rejected = source.kind === "suite" ? rejectedTasks(source.path) : new Set<string>();
    const accepted = tasks.filter(({ task_id }) => !rejected.has(task_id));
    summary.lose("Tasks rejected in reviews.json", tasks.length - accepted.length);
    for (const task of accepted) {
      const place = `task "${task.task_id}"`;
      const take = cassette && referenceTakeOf(cassette, task);
      const log = take && cassette.takeLog(take);
      const narrow = narrowTask(withoutOutcomes(task, log, rules, summary), summary);
      if (narrow.checkpoints.length === 0) {
        summary.skip({ file: place }, "it has no checkpoint that DynamicMCPBench can score.");
        continue;
      }
      if (!log) summary.lose("Tasks with no reference take, and so no trace");
      else if (check(log, narrow, { scoring: "paper" }).verdict !== "pass") {
        summary.lose("Tasks whose own trace fails under their scoring");
      }
      const reads = serversOf(narrow).every((server) => onlyRead.get(server));
      const dynamism = task.dynamism ?? (reads ? "live_read" : "stateful_write");
      summary.tasks++;
      yield scanned(place, specOf({ ...renameServers(narrow, idOf), dynamism }, log));
    }
  }

  try {
    await writeJsonLines(join(out, "traces.jsonl"), cassette ? traces(cassette) : []);
    await writeJsonLines(join(out, "specs.jsonl"), specs());
  } finally {
    cassette?.close();
  }
  const servers = Object.entries(config.servers)
    .filter(([, { command, url }]) => command ?? url)
    .map(([name, server]) => manifestEntryOf(idOf(name), server, onlyRead.get(name) === true));
  const sandboxed = servers.filter(({ sandbox }) => sandbox).length;
  summary.lose(
    "Servers with no command or URL, left out of the manifest",
    Object.keys(config.servers).length - servers.length,
  );
  summary.lose("Servers that write, which their loader requires to be marked sandbox: see that they are", sandboxed);
  writeAtomically(join(out, "manifest.json"), `${stringifyJson(await scanned(config.path, { servers }), 2)}\n`);
}
