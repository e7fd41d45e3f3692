/** One request to a model, read to its end. Retrying is the caller's business. */
import { type CallWarning, jsonSchema, type LanguageModelUsage, type ModelMessage, streamText, type ToolSet } from "ai";
import { asObject, type JsonObject } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { Client } from "./clients.ts";
import type { Usage } from "./ledger.ts";
import { CHAT_PROVIDER, ReasoningEcho } from "./reasoning-echo.ts";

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
  { language, providerOptions, strict }: Client,
  { system, messages, tools = [], temperature, signal }: TurnRequest,
  maxOutputTokens: number | undefined,
  onUsage: (usage: Usage) => void,
): Promise<Turn> {
  const toolSet: ToolSet = Object.fromEntries(
    tools.map(({ name, description, schema }) => [
      name,
      { description, inputSchema: jsonSchema(schema as object), strict },
    ]),
  );
  const echo = language.provider === `${CHAT_PROVIDER}.chat` ? new ReasoningEcho() : undefined;
  const reply = streamText({
    model: language,
    system,
    messages: [...messages],
    tools: tools.length > 0 ? toolSet : undefined,
    temperature,
    maxOutputTokens,
    abortSignal: signal,
    maxRetries: 0,
    providerOptions,
    includeRawChunks: echo !== undefined,
    // Errors are read from the stream; the default would print them too.
    onError() {},
  });
  const turn: Turn = { text: "", calls: [], messages: [], ending: "cut" };
  const written = new Map<string, string>();
  for await (const part of reply.fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "start-step") requireEffort(part.warnings);
    else if (part.type === "raw") echo?.read(part.rawValue);
    else if (part.type === "text-delta") turn.text += part.text;
    else if (part.type === "tool-input-delta") written.set(part.id, (written.get(part.id) ?? "") + part.delta);
    else if (part.type === "tool-call") {
      const { toolCallId: id, toolName: name, input } = part;
      turn.calls.push({ id, name, arguments: written.get(id) ?? (input === "" ? "" : JSON.stringify(input)) });
      written.delete(id);
    } else if (part.type === "finish-step") {
      onUsage(usageOf(part.usage));
      if (part.finishReason === "content-filter") turn.ending = "refused";
      else if (part.finishReason === "length") turn.ending = "length";
      else if (part.finishReason !== "error" && (part.finishReason !== "other" || part.rawFinishReason))
        turn.ending = "complete";
    }
  }
  signal?.throwIfAborted();
  if (turn.ending === "cut") return turn;
  const said = (await reply.response).messages.filter((message) => message.role === "assistant");
  return { ...turn, messages: said.map((message) => echo?.restore(message) ?? message) };
}

/** A package drops a level that it knows the model to refuse, and the run would then claim an effort that it lacked. */
function requireEffort(warnings: readonly CallWarning[]): void {
  for (const warning of warnings) {
    if (warning.type !== "unsupported" || !/effort/i.test(warning.feature)) continue;
    throw new RepriseError("usage", `Give another --effort${warning.details ? `: ${warning.details}` : ""}.`);
  }
}

function usageOf({ inputTokens = 0, outputTokens = 0, raw }: LanguageModelUsage): Usage {
  const { cost, total_tokens: total } = asObject(raw);
  // Gemini and others bill thinking as output, yet count it only in the total.
  const output = Math.max(outputTokens, typeof total === "number" ? total - inputTokens : 0);
  return { input: inputTokens, output, cost: typeof cost === "number" ? cost : undefined };
}
