/** Each API's own package, loaded only when a model on it is asked. */
import type { LanguageModel, ModelMessage } from "ai";
import { outboundFetch } from "../../mcp/http/outbound.ts";
import { asStream } from "./as-stream.ts";
import type { Concession } from "./concessions.ts";
import type { Api, Endpoint } from "./endpoint.ts";
import { CHAT_PROVIDER } from "./reasoning-echo.ts";

export interface Client {
  /** Never a string: the library would send a bare id to its maker's hosted gateway. */
  language: Exclude<LanguageModel, string>;
  providerOptions: ModelMessage["providerOptions"];
  /** For each tool. */
  strict?: false;
}

/** The levels that a package lets through. The other APIs take any word, and leave it to the model. */
export const EFFORTS: Partial<Record<Api, readonly string[]>> = {
  anthropic: ["low", "medium", "high", "xhigh", "max"],
  google: ["minimal", "low", "medium", "high", "xhigh"],
};

export async function clientFor(
  { api, name, url, key }: Endpoint,
  effort: string | undefined,
  concessions: ReadonlySet<Concession>,
): Promise<Client> {
  const settings = { baseURL: url, apiKey: key, fetch: withoutRedirects };
  if (api === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return { language: createAnthropic(settings)(name), providerOptions: { anthropic: { effort } } };
  }
  if (api === "google") {
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    const google = effort === undefined ? {} : { thinkingConfig: { thinkingLevel: effort } };
    return { language: createGoogleGenerativeAI(settings)(name), providerOptions: { google } };
  }
  if (api === "responses" || concessions.has("responses-api")) {
    const { createOpenAI } = await import("@ai-sdk/openai");
    // Nothing is kept at the provider, so reasoning travels back encrypted. The package knows a model that reasons only by its name.
    const openai = { store: false, ...(effort !== undefined && { reasoningEffort: effort, forceReasoning: true }) };
    // Unless told otherwise, this API makes a schema strict, and with that every optional argument required.
    return { language: createOpenAI(settings).responses(name), providerOptions: { openai }, strict: false };
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const limitName = concessions.has("max-completion-tokens") ? "max_completion_tokens" : "max_tokens";
  const language = createOpenAICompatible({
    ...settings,
    name: CHAT_PROVIDER,
    fetch: (input, init) => withoutRedirects(input, init).then(asStream),
    includeUsage: true,
    transformRequestBody: ({ max_tokens, messages, ...body }) => ({
      ...body,
      [limitName]: max_tokens,
      messages: concessions.has("no-reasoning-text") ? messages.map(withoutReasoningText) : messages,
    }),
  })(name);
  return { language, providerOptions: { [CHAT_PROVIDER]: { reasoningEffort: effort } } };
}

function withoutReasoningText(message: object): object {
  return { ...message, reasoning: undefined, reasoning_content: undefined };
}

/** A redirect would carry the key to another host. */
function withoutRedirects(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  return outboundFetch(input, { ...init, redirect: "manual" });
}
