import { asObject, asString, stringifyJson } from "../../base/json/json.ts";
import { clip, columns, plain } from "../../base/plain-text.ts";
import type { TakeStatus } from "../../cassette/cassette-reader.ts";
import type { Exchange, Take, TakeEvent } from "../../cassette/records.ts";
import type { Reason } from "../../mcp/wire/outcome.ts";
import { isCall, isToolError, LISTS, textOf } from "../../mcp/wire/protocol.ts";
import { isFaithful, isMiss, isStandIn } from "../../mcp/wire/served.ts";
import { type CurePaths, curesFor } from "../../replay/cure.ts";
import { paint } from "../terminal/terminal.ts";
import { promptOf } from "./exchange-json.ts";
import type { ClassedTool } from "./tool-classes.ts";

const WIDTH = 100;
const INDENT = " ".repeat(19);

export const REASONS: Partial<Record<Reason, string>> = {
  history: "recorded after other writes",
  world: "recorded in another world",
  option: "recorded with another size limit, presentation option or empty value",
  query: "recorded with another case or spacing of the query",
  "free-text": "recorded with other free text",
  overlap: "recorded while a write was under way",
  unanswered: "recorded after a write that was never answered",
  "after-approximate": "follows a write that was not served faithfully",
  "after-assumed": "follows a write that was assumed",
  "after-failure": "recorded after other failed writes, and such a failure was seen to change something",
  "after-reads": "recorded after other reads, which were seen to change its answer",
  session: "a write that may end with its connection came on another one than in the recording",
  "key-order": "recorded with the keys of a map in another order",
  defaults: "recorded with other defaults spelt out",
  schema: "recorded before refresh saw a schema that it does not fit",
  reply: "recorded with another reply to the server's request",
  secret: "holds a secret that cannot be told from another of its kind",
};

export function takeHeading(take: Take, status: TakeStatus): string {
  const facts = [
    take.origin,
    new Date(take.startedAt).toISOString().slice(0, 19).replace("T", " "),
    `world ${take.world}`,
  ];
  if (take.taskId !== undefined) facts.push(`task ${take.taskId}`);
  if (status !== "ended") facts.push(status);
  return `${paint("bold", plain(take.name))}  ${plain(facts.join(", "))}`;
}

export function exchangeLines(exchange: Exchange, paths: CurePaths): string[] {
  const { seq, server, method, tool, served, note } = exchange;
  const state = served ?? (note.failure ? "failed" : exchange.cancelled ? "cancelled" : "unanswered");
  const colour = isFaithful(served) ? "dim" : isStandIn(served) ? "yellow" : "red";
  const marks = [
    note.redacted && "redacted",
    exchange.probe && "probe",
    exchange.rounds > 1 && `${exchange.rounds} rounds`,
    served && exchange.cancelled && "cancelled",
  ];
  const prompt = promptOf(exchange);
  const what =
    tool === undefined ? `${server} ${method}${prompt === undefined ? "" : ` ${prompt}`}` : `${server}.${tool}`;
  const args = isCall(method) || method.startsWith("tasks/") ? ` ${stringifyJson(exchange.arguments)}` : "";
  const head = clip(what + args, WIDTH) + marks.map((mark) => (mark ? ` [${mark}]` : "")).join("");
  const details: string[] = [];
  const answer = summaryOf(exchange);
  if (answer !== undefined && !isMiss(served)) details.push(`→ ${clip(answer, WIDTH - 2)}`);
  if (note.detail) details.push(plain(note.detail));
  else if (note.reasons) details.push(note.reasons.flatMap((reason) => REASONS[reason] ?? []).join("; "));
  if (note.nearest) {
    const { take, path, recorded, asked } = note.nearest;
    details.push(
      plain(
        `nearest: in take ${take}${path ? `, where ${path} is ${recorded}, not ${asked}` : ", with the same arguments"}`,
      ),
    );
  }
  if (isMiss(served) && isCall(method))
    details.push(...curesFor(exchange, paths).map((cure) => `cure: ${plain(cure)}`));
  return [
    `${String(seq).padStart(5)}  ${paint(colour, state.padEnd(11))} ${head}`,
    ...details.map((line) => INDENT + line),
  ];
}

function summaryOf({ method, result, error }: Exchange): string | undefined {
  if (error !== undefined) return `error ${asObject(error).code}: ${asString(asObject(error).message) ?? ""}`;
  const items = asObject(result)[LISTS.get(method) ?? ""];
  if (Array.isArray(items)) return `${items.length} listed`;
  if (result === undefined || method === "initialize") return undefined;
  return (isToolError(result) ? "error: " : "") + (textOf(result) || stringifyJson(result));
}

export function endingLines({ answer }: Take, events: readonly TakeEvent[]): string[] {
  const failures = events
    .filter(({ type }) => type === "failure")
    .map(({ cause }) => `  ${paint("red", "set-up failed:")} ${plain(String(cause))}`);
  return [...failures, ...(answer === undefined ? [] : [`  answer: ${clip(answer, 4 * WIDTH)}`])];
}

export function toolLines(tools: readonly ClassedTool[]): string[] {
  if (tools.length === 0) return [];
  const why = ({ by }: ClassedTool): string => (by === "nothing" ? "no hint, and the name does not say" : `by ${by}`);
  const rows = tools.map((tool) => [
    plain(`  ${tool.server}.${tool.tool}`),
    tool.conditional ? "read or write" : tool.effect,
    why(tool),
  ]);
  const unknown = tools.filter(({ effect }) => effect === "unknown");
  const snippet = unknown.map(({ server, tool }) =>
    plain(`  ${JSON.stringify(`${server}.${tool}`)}: { effect: write } # or read`),
  );
  const advice = [
    "",
    "An unknown tool counts as a write. For more faithful replay, say what each is in reprise.yaml:",
    "tools:",
    ...snippet,
  ];
  return [paint("bold", "Tools"), ...columns(rows), ...(unknown.length > 0 ? advice : [])];
}
