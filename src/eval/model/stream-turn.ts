/** One request to a model, read to its end. Retrying is the caller's business. */
import { jsonSchema, type ModelMessage, streamText, type ToolSet } from "ai";
import { asObject, type JsonObject } from "../../base/json/json.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Usage } from "./ledger.ts";

// The library's warnings go to the console, where they would mix with a command's data.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface OfferedTool {
  name: string;
  description?: string;
  schema: JsonObject;
}

export interface TurnRequest {
  system: string;
  messages: readonly ModelMessage[];
  tools?: readonly OfferedTool[];
  temperature?: number;
  signal?: AbortSignal;
  /** What each reply costs is added to this, also that of one which has to be asked for again. */
  usage?: Usage;
  /** Hears of each try that is to be repeated, with the time that it and the wait after it cost. */
  onSetback?(cause: string, lostMs: number): void;
}

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, so possibly not JSON, and with every digit of a long number. */
  arguments: string;
}

export interface Turn {
  text: string;
  calls: ToolCall[];
  /** The reply as it must be sent back, with any signed reasoning. */
  messages: ModelMessage[];
  /** `cut` means that the stream ended without saying why. */
  ending: "complete" | "length" | "refused" | "cut";
}

export async function streamTurn(
  { language }: Endpoint,
  { system, messages, tools = [], temperature, signal }: TurnRequest,
  maxOutputTokens: number | undefined,
  onUsage: (usage: Usage) => void,
): Promise<Turn> {
  const toolSet: ToolSet = Object.fromEntries(
    tools.map(({ name, description, schema }) => [name, { description, inputSchema: jsonSchema(schema as object) }]),
  );
  const reply = streamText({
    model: language,
    system,
    messages: [...messages],
    tools: tools.length > 0 ? toolSet : undefined,
    temperature,
    maxOutputTokens,
    abortSignal: signal,
    maxRetries: 0,
    // Errors are read from the stream; the default would print them too.
    onError() {},
  });
  const turn: Turn = { text: "", calls: [], messages: [], ending: "cut" };
  const written = new Map<string, string>();
  for await (const part of reply.fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") turn.text += part.text;
    else if (part.type === "tool-input-delta") written.set(part.id, (written.get(part.id) ?? "") + part.delta);
    else if (part.type === "tool-call") {
      const { toolCallId: id, toolName: name, input } = part;
      turn.calls.push({ id, name, arguments: written.get(id) ?? (input === "" ? "" : JSON.stringify(input)) });
      written.delete(id);
    } else if (part.type === "finish-step") {
      const { inputTokens = 0, outputTokens = 0, raw } = part.usage;
      const { cost } = asObject(raw);
      onUsage({ input: inputTokens, output: outputTokens, cost: typeof cost === "number" ? cost : undefined });
      if (part.finishReason === "content-filter") turn.ending = "refused";
      else if (part.finishReason === "length") turn.ending = "length";
      else if (part.finishReason !== "error" && part.rawFinishReason) turn.ending = "complete";
    }
  }
  signal?.throwIfAborted();
  if (turn.ending !== "cut") turn.messages = (await reply.response).messages.filter(({ role }) => role === "assistant");
  return turn;
}
