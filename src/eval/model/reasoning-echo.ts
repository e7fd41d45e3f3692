import type { AssistantModelMessage, JSONValue } from "ai";
import { asArray, asObject, asString, type JsonObject } from "../../base/json/json.ts";

/** The name under which the package for chat completions files what it reads from a reply. */
export const CHAT_PROVIDER = "endpoint";

/** By type, the field of one of OpenRouter's `reasoning_details` that is streamed in pieces. */
const STREAMED: Readonly<Record<string, string>> = { "reasoning.text": "text", "reasoning.summary": "summary" };

/**
 * Chat completions has no standard place for reasoning, yet hosts refuse a conversation that lacks theirs. So it goes
 * back in the fields that it came in. The package alone would call any text `reasoning_content`, and lose the rest.
 */
export class ReasoningEcho {
  readonly #texts: Record<string, string> = {};
  readonly #details: JsonObject[] = [];

  /** Takes each chunk of one reply, as the endpoint sent it. */
  read(chunk: unknown): void {
    const delta = asObject(asObject(asArray(asObject(chunk).choices)[0]).delta);
    for (const field of ["reasoning", "reasoning_content"]) {
      const piece = asString(delta[field]);
      if (piece !== undefined) this.#texts[field] = (this.#texts[field] ?? "") + piece;
    }
    for (const detail of asArray(delta.reasoning_details)) this.#addDetail(asObject(detail));
  }

  /** The reply as it must be sent back. */
  restore({ content }: AssistantModelMessage): AssistantModelMessage {
    const fields = { ...this.#texts, ...(this.#details.length > 0 && { reasoning_details: this.#details }) };
    const parts = typeof content === "string" ? [{ type: "text" as const, text: content }] : content;
    return {
      role: "assistant",
      content: parts
        .filter(({ type }) => type !== "reasoning")
        .map((part) => {
          // The package reads Gemini's signature of a call under our name, and looks for it again under Google's.
          const google = part.type === "tool-call" ? part.providerOptions?.[CHAT_PROVIDER] : undefined;
          return google ? { ...part, providerOptions: { google } } : part;
        }),
      providerOptions: { openaiCompatible: fields as Record<string, JSONValue> },
    };
  }

  /** A signature covers a whole block, so the pieces of one are joined again. */
  #addDetail(detail: JsonObject): void {
    const last = this.#details.at(-1);
    const field = STREAMED[String(detail.type)];
    if (!field || !last || last.type !== detail.type || last.index !== detail.index || last.signature) {
      this.#details.push({ ...detail });
      return;
    }
    const whole = (asString(last[field]) ?? "") + (asString(detail[field]) ?? "");
    for (const [name, value] of Object.entries(detail)) last[name] ||= value;
    last[field] = whole;
  }
}
