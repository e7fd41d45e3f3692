import { join } from "node:path";
import { z } from "zod";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { asString, isObject, type Json, type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { streamJsonRows } from "../../base/table/stream-json-rows.ts";
import { filledText, json, jsonObject, list, optional, text } from "../../scoring/task/fields.ts";
import type { Claim } from "../../scoring/task/task-spec.ts";
import { plainFileName } from "./plain-file-name.ts";
import { conform, type SuiteBuilder } from "./suite-builder.ts";
import { BadRow, type RowPosition } from "./summary.ts";

const resultSchema = z.object({
  checkpoint_type: z.enum(["personalized_search", "operate"]),
  GT_value: json.optional(),
  tool: optional(text),
  operate_type: optional(text),
  summary: optional(text),
});

const rowSchema = z.object({
  id: filledText,
  query_type: optional(text),
  instruction: filledText,
  chains: list(text),
  context: optional(z.object({ necessary_context: json.optional(), unnecessary_context: json.optional() })),
  sampled_contexts: optional(jsonObject),
  gt_annotation: optional(z.object({ tool_calling_sequence: json.optional(), summary: json.optional() })),
  gt: list(resultSchema),
});

/** MCP-Persona's task file. Its checkpoints are prose for a model to judge, so they become claims. */
export async function importPersona(paths: readonly string[], suite: SuiteBuilder): Promise<void> {
  const folders = new Set<string>();
  for (const file of paths) {
    for await (const row of streamJsonRows(file)) {
      const place = { file, line: row.line };
      if ("message" in row) suite.summary.skip(place, row.message);
      else suite.summary.attempt(place, () => importRow(place, row.cells, suite, folders));
    }
  }
  suite.summary.lose('Tasks with only claims, which are inconclusive until "reprise judge"', suite.summary.tasks);
}

function importRow(place: RowPosition, cells: JsonObject, suite: SuiteBuilder, folders: Set<string>): void {
  const row = conform(place, cells, rowSchema);
  const steps = linesOf(row.gt_annotation?.summary).map((step): Claim => ({ text: step, about: "calls" }));
  const results = row.gt.flatMap(claimOf);
  if (steps.length + results.length === 0)
    throw new BadRow(`task ${row.id} has no checkpoint, so nothing could score it.`);
  const necessary = linesOf(row.context?.necessary_context);
  const distractors = linesOf(row.context?.unnecessary_context);
  const task = suite.define(place, {
    task_id: row.id,
    prompt: row.instruction,
    category: row.query_type,
    context: necessary.length + distractors.length > 0 ? { necessary, distractors } : undefined,
    claims: [...steps, ...results],
    complexity: row.chains.length > 0 ? { trace_depth: row.chains.length } : undefined,
    notes: linesOf(row.gt_annotation?.tool_calling_sequence).join("\n") || undefined,
    provenance: { benchmark: "MCP-Persona", chains: row.chains },
  });
  suite.summary.lose("Result checkpoints that say nothing", row.gt.length - results.length);

  const states = Object.entries(row.sampled_contexts ?? {});
  const chained = row.chains.flatMap((step) => /^([^:]+):/.exec(step)?.[1] ?? []);
  const used = new Set(chained.length > 0 ? chained : states.map(([name]) => name));
  task.servers_used = [...used].map((name) => suite.server(name));
  if (states.length > 0) {
    const copy = `world/${plainFileName(row.id, folders)}`;
    const files = new Set<string>();
    for (const [server, state] of states) {
      writeAtomically(
        join(suite.paths.dir, copy, `${plainFileName(server, files)}.json`),
        `${stringifyJson(state, 2)}\n`,
      );
    }
    task.sandbox = { copy };
  }
  suite.save(task);
}

function claimOf({ checkpoint_type, GT_value, tool, operate_type, summary }: z.output<typeof resultSchema>): Claim[] {
  if (checkpoint_type === "personalized_search") {
    const value = linesOf(GT_value).join("; ");
    return value ? [{ text: value, about: "answer" }] : [];
  }
  const how = [operate_type, tool && `with \`${tool}\``].filter(Boolean).join(" ");
  const claim = summary?.trim() ? `${summary.trim()}${how && ` (${how})`}` : how;
  return claim ? [{ text: claim, about: "state" }] : [];
}

/** A text, a list of texts, or a map of labels to values. */
function linesOf(value: Json | undefined): string[] {
  const written = (item: Json | undefined): string => (asString(item) ?? stringifyJson(item)).trim();
  if (isObject(value)) return Object.entries(value).map(([label, item]) => `${label}: ${written(item)}`);
  return [value ?? []].flat().map(written).filter(Boolean);
}
