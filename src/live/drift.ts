import { asArray, asObject, asString, type JsonObject, jsonEquals } from "../base/json/json.ts";
import type { Recording } from "../replay/recording.ts";
import { answerDiff, valueDiff } from "./answer-diff.ts";
import type { Answer } from "./live-connection.ts";

export const STATUSES = ["identical", "drifted", "schema_changed", "broken", "skipped"] as const;
export type Status = (typeof STATUSES)[number];

/** How today's answer to one request compares with the recorded one. */
export interface Drift {
  status: Status;
  reason?: string;
  diff?: string[];
}

type Tools = ReadonlyMap<string, JsonObject>;

/** `tools` are those that the server offers today. The worst status that applies wins. */
export function driftOf(recording: Recording, answer: Answer, agrees: boolean, tools: Tools): Drift {
  const { definition, ask } = recording.call;
  const diff = agrees ? undefined : answerDiff(recording.body, answer.body);
  const today = tools.get(ask.tool);
  if (answer.failed && !recording.failed) {
    return { status: "broken", reason: definition && !today ? "the tool is gone" : "it now fails", diff };
  }
  if (definition && today && !recording.inferred && !jsonEquals(schemasOf(definition), schemasOf(today))) {
    return { status: "schema_changed", diff: [...valueDiff(schemasOf(definition), schemasOf(today)), ...(diff ?? [])] };
  }
  return agrees ? { status: "identical" } : { status: "drifted", diff };
}

/** Pages may be cut elsewhere today, so the recorded pages are compared as one list, by name. */
export function toolsDrift(pages: readonly Recording[], today: Tools): Drift {
  if (pages.some(({ inferred }) => inferred))
    return { status: "skipped", reason: "its schemas were inferred from calls" };
  const listed = pages.flatMap(({ body }) => asArray(asObject(body).tools)).map(asObject);
  const recorded = new Map(listed.map((tool) => [asString(tool.name) ?? "", tool]));
  const complete = pages.some(({ body }) => (asObject(body).nextCursor ?? undefined) === undefined);
  const diff: string[] = [];
  let status: Status = "identical";
  for (const name of new Set([...recorded.keys(), ...(complete ? today.keys() : [])])) {
    const [before, after] = [recorded.get(name), today.get(name)];
    if (before && after && jsonEquals(before, after)) continue;
    diff.push(
      ...(before && after ? [` tool ${name}`, ...valueDiff(before, after)] : [`${after ? "+" : "-"}tool ${name}`]),
    );
    if (!before || !after || !jsonEquals(schemasOf(before), schemasOf(after))) status = "schema_changed";
    else if (status === "identical") status = "drifted";
  }
  return diff.length > 0 ? { status, diff } : { status };
}

function schemasOf({ inputSchema, outputSchema }: JsonObject): JsonObject {
  return { inputSchema, outputSchema };
}
