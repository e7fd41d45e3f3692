import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import { RepriseError } from "../../base/reprise-error.ts";
import { asStream } from "./as-stream.ts";
import type { ModelOptions } from "./model-options.ts";

export interface Endpoint {
  /** Never a string: the library would send a bare id to its maker's hosted gateway. */
  language: Exclude<LanguageModel, string>;
  url: string;
  key: string;
  keyName: string;
  /** What an OpenAI-compatible request calls the longest reply. It is read at each request. */
  limitName: "max_tokens" | "max_completion_tokens";
}

const ANTHROPIC_PREFIX = "anthropic:";
const PUBLIC_URLS = { OPENAI: "https://api.openai.com/v1", ANTHROPIC: "https://api.anthropic.com/v1" };

/** Where a model is reached. Throws if the key or the address is unusable; sends nothing. */
export function endpointOf(id: string, { baseUrl, env = process.env }: ModelOptions): Endpoint {
  const name = id.startsWith(ANTHROPIC_PREFIX) ? id.slice(ANTHROPIC_PREFIX.length) : id;
  if (name.trim() === "") throw new RepriseError("usage", "A model needs a name, such as gpt-5 or anthropic:NAME.");
  const elsewhere = baseUrl !== undefined || env.OPENAI_BASE_URL;
  const provider = name !== id || (id.startsWith("claude-") && !elsewhere) ? "ANTHROPIC" : "OPENAI";
  const given = checkedUrl(baseUrl ?? (env[`${provider}_BASE_URL`] || PUBLIC_URLS[provider]));
  const keyName = `${provider}_API_KEY`;
  const key = env[keyName]?.trim();
  if (!key || !/^[!-~]+$/.test(key)) {
    const found = key ? "holds characters that no key has" : "is not set";
    const message = `The model "${id}" needs a key in ${keyName}, which ${found}. For an endpoint that wants none, set it to any word.`;
    throw new RepriseError("model-key-missing", message);
  }
  // Anthropic's own clients are given the host alone.
  const url = provider === "ANTHROPIC" && new URL(given).pathname === "/" ? `${given}/v1` : given;
  const settings = { baseURL: url, apiKey: key, fetch: withoutRedirects };
  const language: Endpoint["language"] =
    provider === "ANTHROPIC"
      ? createAnthropic(settings)(name)
      : createOpenAICompatible({
          ...settings,
          name: "endpoint",
          fetch: (input, init) => withoutRedirects(input, init).then(asStream),
          includeUsage: true,
          transformRequestBody: ({ max_tokens, ...body }) => ({ ...body, [endpoint.limitName]: max_tokens }),
        })(name);
  // OpenAI's own reasoning models refuse the older name, which is the only one that most others know.
  const limitName = url === PUBLIC_URLS.OPENAI ? "max_completion_tokens" : "max_tokens";
  const endpoint: Endpoint = { language, url, key, keyName, limitName };
  return endpoint;
}

/** A redirect would carry the key to another host. */
const withoutRedirects: typeof fetch = (input, init) => fetch(input, { ...init, redirect: "manual" });

function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search))
    return `${url.origin}${url.pathname}`.replace(/(?:\/chat\/completions)?\/*$/, "");
  throw new RepriseError(
    "usage",
    "The model's base URL must be http or https, with no password or query, such as http://localhost:11434/v1.",
  );
}
