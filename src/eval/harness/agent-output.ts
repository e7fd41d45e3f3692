/** What well-known agents print when they print JSON. It holds tool results and narration, which are not the answer. */
import { asObject, asString, isObject, type JsonObject, tryParseJson } from "../../base/json/json.ts";

export interface AgentOutput {
  answer: string;
  /** What the agent says went wrong with its model's provider. */
  failure?: string;
}

/** Undefined if the events are not this agent's. */
export type OutputReader = (events: readonly JsonObject[]) => AgentOutput | undefined;

/** Plain text is the answer as it stands. */
export function readOutput(stdout: string, reader: OutputReader | undefined): AgentOutput {
  const read = reader?.(eventsIn(stdout));
  return read ? { ...read, answer: read.answer.trim() } : { answer: stdout.trim() };
}

/** An object to a line, or one value over many lines, which a notice may precede. */
function eventsIn(stdout: string): JsonObject[] {
  const whole = tryParseJson(stdout.slice(Math.max(0, stdout.search(/^[{[]/m))));
  return (whole === undefined ? stdout.split("\n").map(tryParseJson) : [whole]).flat().filter(isObject);
}

function last(events: readonly JsonObject[], type: string): JsonObject | undefined {
  return events.findLast((event) => event.type === type);
}

/** Claude Code's format, which Qwen Code and Cursor share. */
export function resultEvent(events: readonly JsonObject[]): AgentOutput | undefined {
  if (!events.some((event) => "session_id" in event)) return undefined;
  const { result, is_error, subtype } = last(events, "result") ?? {};
  const text = asString(result) ?? "";
  // The other subtypes are limits that the agent reached by itself.
  return is_error && subtype === "success" ? { answer: "", failure: text } : { answer: text };
}

export function clineEvents(events: readonly JsonObject[]): AgentOutput | undefined {
  if (!events.some((event) => "type" in event)) return undefined;
  const { text, finishReason } = last(events, "run_result") ?? {};
  const said = asString(text) ?? "";
  return finishReason === "error" ? { answer: "", failure: said } : { answer: said };
}

export function codexEvents(events: readonly JsonObject[]): AgentOutput | undefined {
  if (!events.some(({ type }) => /^(?:thread|turn|item)\./.test(String(type)))) return undefined;
  const items = events.filter(({ type }) => type === "item.completed").map(({ item }) => asObject(item));
  const failure = asString(asObject(last(events, "turn.failed")?.error).message);
  return { answer: asString(last(items, "agent_message")?.text) ?? "", failure };
}

/** One object under `--output-format json`, and events under `stream-json`. */
export function geminiEvents(events: readonly JsonObject[]): AgentOutput | undefined {
  const whole = events.findLast((event) => !("type" in event) && ("response" in event || "error" in event));
  if (whole) return { answer: asString(whole.response) ?? "" };
  if (!events.some((event) => "type" in event && "timestamp" in event)) return undefined;
  const closing = events.slice(events.findLastIndex(({ type }) => type === "tool_result") + 1);
  return { answer: closing.flatMap(({ role, content }) => (role === "assistant" ? [content] : [])).join("") };
}

export function opencodeEvents(events: readonly JsonObject[]): AgentOutput | undefined {
  if (!events.some((event) => "sessionID" in event)) return undefined;
  const step = events.slice(events.findLastIndex(({ type }) => type === "step_start") + 1);
  const texts = step.flatMap(({ type, part }) => (type === "text" && asString(asObject(part).text)) || []);
  const { name, data } = asObject(last(step, "error")?.error);
  const failure = name === "APIError" || name === "ProviderAuthError" ? asString(asObject(data).message) : undefined;
  return { answer: texts.join("\n"), failure };
}
