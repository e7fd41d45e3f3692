import type { JsonObject } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { readTable } from "../../base/table/read-table.ts";
import { NO_RULES } from "../../mcp/tools/rules.ts";
import { Trace } from "../../scoring/check/trace.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { distill } from "../distill/distill.ts";
import { evidenceCheckpoint, evidenceFor } from "../distill/evidence.ts";
import { Sources } from "../distill/sources.ts";
import { claimsIn, type ToolName, toolsIn, trajectoryIn } from "./atlas-cells.ts";
import type { ImportedCall, ImportedServer } from "./imported-take.ts";
import { InferredTools } from "./inferred-tools.ts";
import type { SuiteBuilder } from "./suite-builder.ts";
import { BadRow, type RowPosition } from "./summary.ts";

const COLUMNS = {
  required: [["task", "task_id"], ["prompt"], ["gtfa_claims", "claims"]],
  optional: [["enabled_tools"], ["trajectory"], ["split"], ["gtfa"], ["image"]],
};

interface AtlasRow {
  task: TaskSpec;
  tools: ToolName[];
  calls: ImportedCall[];
  answer: string | undefined;
}

/** MCP-Atlas's table. Every row is read before any is written, so that each schema draws on all calls of its tool. */
export async function importAtlas(paths: readonly string[], suite: SuiteBuilder): Promise<void> {
  const rows: AtlasRow[] = [];
  for (const file of paths) {
    const table = await readTable(file, COLUMNS);
    for (const row of [...table.rows, ...table.problems].sort((a, b) => a.line - b.line)) {
      const place = { file, line: row.line };
      if ("message" in row) suite.summary.skip(place, row.message);
      else suite.summary.attempt(place, () => rows.push(readRow(place, row.cells, suite)));
    }
  }
  const inferred = new InferredTools();
  for (const { calls } of rows) for (const call of calls) inferred.observe(call);
  for (const row of rows) suite.save(row.calls.length > 0 ? withReference(row, inferred, suite) : row.task);
  const tools = new Set(rows.flatMap((row) => (row.calls.length > 0 ? row.tools : []).map(dotted)));
  suite.summary.lose("Tools with no schema or description in the data; inferred from calls, and marked so", tools.size);
  suite.summary.lose(
    "Tasks with no trajectory, which can only run live",
    rows.filter(({ calls }) => !calls.length).length,
  );
}

function dotted({ server, tool }: ToolName): string {
  return `${server}.${tool}`;
}

function readRow(place: RowPosition, cells: JsonObject, suite: SuiteBuilder): AtlasRow {
  const task_id = String(cells.task ?? "").trim();
  if (!task_id) throw new BadRow("TASK is empty.");
  if (typeof cells.prompt !== "string" || !cells.prompt.trim()) throw new BadRow("PROMPT is empty.");
  const claims = claimsIn(cells.gtfa_claims);
  const listed = toolsIn(cells.enabled_tools);
  const trajectory = trajectoryIn(cells.trajectory);
  if (claims.length === 0) throw new BadRow("GTFA_CLAIMS is empty, so nothing could score an answer.");
  const tags = typeof cells.split === "string" && cells.split ? [cells.split] : [];
  const task = suite.define(place, { task_id, prompt: cells.prompt.trim(), tags, claims });

  const renamed = <Tool extends ToolName>(tool: Tool): Tool => ({ ...tool, server: suite.server(tool.server) });
  const calls = trajectory.calls.map(renamed);
  // The reference must be able to make its own calls.
  const tools = [...new Map([...listed.map(renamed), ...calls].map((tool) => [dotted(tool), tool])).values()];
  task.enabled_tools = listed.length > 0 ? tools.map(dotted) : undefined;
  task.servers_used = [...new Set((calls.length > 0 ? calls : tools).map(({ server }) => server))];
  suite.summary.lose("Calls with no result, left unanswered", calls.filter(({ answer }) => !answer).length);
  suite.summary.lose("Values of the IMAGE column", Number(Boolean(cells.image)));
  const answer = trajectory.answer ?? ((typeof cells.gtfa === "string" && cells.gtfa.trim()) || undefined);
  return { task, tools, calls, answer };
}

function withReference(
  { task, tools, calls, answer }: AtlasRow,
  inferred: InferredTools,
  suite: SuiteBuilder,
): TaskSpec {
  const { task_id, prompt } = task;
  const servers = new Map<string, ImportedServer>();
  for (const { server, tool } of tools) {
    const definitions = [...(servers.get(server)?.tools ?? []), inferred.definitionOf(server, tool)];
    servers.set(server, { tools: definitions, inferred: true });
  }
  const take = suite.addTake({ name: task_id, taskId: task_id, answer, servers, calls });
  // The distiller counts only the calls that it can tie to a claim, but a published trajectory is the whole chain.
  const depth = { trace_depth: calls.length };
  const referenced = { ...task, reference_take: take.name, complexity: depth };
  try {
    // The claims stand in for the final answer, to show which calls it drew on. Judging the answer is left to them.
    const log = suite.cassette.takeLog({ ...take, answer: task.claims.map(({ text }) => text).join("\n") });
    const distilled = distill({ logs: [log], prompt, taskId: task_id });
    const trace = new Trace(log, NO_RULES);
    const values = evidenceFor(
      task.claims.map(({ text }) => text),
      true,
      new Sources(trace, prompt),
    ).map(({ text }) => text);
    const checkpoints = [
      ...(values.length > 0 ? [{ ...evidenceCheckpoint(values), required: undefined }] : []),
      ...distilled.checkpoints.filter((one) => {
        return (
          one.kind === "tool_effect" &&
          one.equivalence_set.every((tool) => trace.effectOf(tool.server_id, tool.tool_name) === "write")
        );
      }),
    ];
    const ids = new Set(checkpoints.map(({ checkpoint_id }) => checkpoint_id));
    const ordering = distilled.ordering.filter(({ before_id, after_id }) => ids.has(before_id) && ids.has(after_id));
    if (checkpoints.length > 0)
      return { ...referenced, checkpoints, ordering, complexity: { ...distilled.complexity, ...depth } };
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
  }
  suite.summary.lose("Tasks with no effect to require, which only a judge can score");
  return referenced;
}
