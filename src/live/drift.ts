import { asArray, asObject, asString, type JsonObject, jsonEquals } from "../base/json/json.ts";
import { violationsOf } from "../mcp/tools/violations.ts";
import { LISTS } from "../mcp/wire/protocol.ts";
import type { Recording } from "../replay/recording.ts";
import { answerDiff, valueDiff } from "./answer-diff.ts";
import { breaksList, breaksTool, unfolded, withoutAdditions } from "./breaking.ts";
import type { Answer } from "./live-connection.ts";
import type { Retake } from "./retake.ts";

export const STATUSES = ["identical", "drifted", "schema_changed", "broken", "skipped"] as const;
export type Status = (typeof STATUSES)[number];

/** How today's answer to one request compares with the recorded one. */
export interface Drift {
  status: Status;
  reason?: string;
  diff?: string[];
  /** It does more than add or describe something. */
  breaking?: true;
}

type Tools = ReadonlyMap<string, JsonObject>;

/** `tools` are those that the server offers today. The worst status that applies wins. */
export function driftOf(recording: Recording, answer: Answer, retake: Retake, tools: Tools): Drift {
  const agrees = retake.agrees(recording, answer);
  const { definition, ask } = recording.call;
  const diff = agrees ? undefined : answerDiff(recording.body, answer.body);
  const today = tools.get(ask.tool);
  if (answer.failed && !recording.failed) {
    return {
      status: "broken",
      reason: definition && !today ? "the tool is gone" : "it now fails",
      diff,
      breaking: true,
    };
  }
  const items = LISTS.get(ask.method);
  const isGrown = (): boolean =>
    items === undefined
      ? retake.agrees(recording, answer, (recorded, live) => [
          unfolded(recorded),
          withoutAdditions(unfolded(live), unfolded(recorded)),
        ])
      : !breaksList(asArray(asObject(recording.body)[items]), asArray(asObject(answer.body)[items]));
  const breaking = agrees || (answer.failed === recording.failed && isGrown()) ? undefined : true;
  if (definition && today && !recording.inferred && !jsonEquals(schemasOf(definition), schemasOf(today))) {
    const changes = [...valueDiff(schemasOf(definition), schemasOf(today)), ...(diff ?? [])];
    return { status: "schema_changed", diff: changes, breaking: breaksTool(definition, today) || breaking };
  }
  return agrees ? { status: "identical" } : { status: "drifted", diff, breaking };
}

/** A call that cannot be sent again can still be held against today's schema. */
export function unsentDrift({ call, failed, inferred }: Recording, objection: string, tools: Tools): Drift {
  const skipped: Drift = { status: "skipped", reason: objection };
  const today = tools.get(call.ask.tool);
  if (failed || inferred || !call.definition) return skipped;
  if (!today) return { ...skipped, reason: `${objection}; the tool is gone`, breaking: true };
  const known = violationsOf(call.arguments, call.schema).map(({ text }) => text);
  const [problem] = violationsOf(call.arguments, asObject(today.inputSchema)).filter(
    ({ text }) => !known.includes(text),
  );
  return problem ? { ...skipped, reason: `${objection}; by today's schema, ${problem.text}`, breaking: true } : skipped;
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
  let breaking: true | undefined;
  for (const name of new Set([...recorded.keys(), ...(complete ? today.keys() : [])])) {
    const [before, after] = [recorded.get(name), today.get(name)];
    if (before && after && jsonEquals(before, after)) continue;
    if (before && (!after || breaksTool(before, after))) breaking = true;
    diff.push(
      ...(before && after ? [` tool ${name}`, ...valueDiff(before, after)] : [`${after ? "+" : "-"}tool ${name}`]),
    );
    if (!before || !after || !jsonEquals(schemasOf(before), schemasOf(after))) status = "schema_changed";
    else if (status === "identical") status = "drifted";
  }
  return diff.length > 0 ? { status, diff, breaking } : { status };
}

function schemasOf({ inputSchema, outputSchema }: JsonObject): JsonObject {
  return { inputSchema, outputSchema };
}
