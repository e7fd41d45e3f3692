import { RepriseError } from "../../base/reprise-error.ts";
import type { ModelOptions } from "./model-options.ts";

/** `chat` is OpenAI's chat completions, which most other hosts speak too, and `responses` is OpenAI's Responses API. */
export type Api = "chat" | "responses" | "anthropic" | "google";

export interface Endpoint {
  api: Api;
  /** The model's id at its provider. */
  name: string;
  url: string;
  key: string;
  keyName: string;
}

interface Provider {
  api: Api;
  /** What the names of its variables start with. */
  variables: string;
  url: string;
  /** What the names of its own models start with. */
  family?: string;
}

const OPENAI: Provider = { api: "responses", variables: "OPENAI", url: "https://api.openai.com/v1" };

/** By the prefix that names each in a model's id. */
const PROVIDERS: Readonly<Record<string, Provider>> = {
  "openai:": OPENAI,
  "anthropic:": { api: "anthropic", variables: "ANTHROPIC", url: "https://api.anthropic.com/v1", family: "claude-" },
  "google:": {
    api: "google",
    variables: "GEMINI",
    url: "https://generativelanguage.googleapis.com/v1beta",
    family: "gemini-",
  },
};

/** Where a model is reached. Throws if the key or the address is unusable; sends nothing. */
export function endpointOf(id: string, { baseUrl, env = process.env }: ModelOptions): Endpoint {
  const [prefix = "", named] = Object.entries(PROVIDERS).find(([start]) => id.startsWith(start)) ?? [];
  const name = id.slice(prefix.length);
  if (name.trim() === "") throw new RepriseError("usage", "A model needs a name, such as gpt-5 or anthropic:NAME.");
  const elsewhere = baseUrl !== undefined || env.OPENAI_BASE_URL;
  const maker = elsewhere ? undefined : Object.values(PROVIDERS).find(({ family }) => family && id.startsWith(family));
  const provider = named ?? maker ?? OPENAI;
  const given = checkedUrl(baseUrl ?? (env[`${provider.variables}_BASE_URL`] || provider.url));
  const keyName = `${provider.variables}_API_KEY`;
  const key = env[keyName]?.trim();
  if (!key || !/^[!-~]+$/.test(key)) {
    const found = key ? "holds characters that no key has" : "is not set";
    const message = `The model "${id}" needs a key in ${keyName}, which ${found}. For an endpoint that wants none, set it to any word.`;
    throw new RepriseError("model-key-missing", message);
  }
  // Anthropic's and Google's own clients are given the host alone.
  const url = provider !== OPENAI && new URL(given).pathname === "/" ? given + new URL(provider.url).pathname : given;
  const api = provider === OPENAI && !named && url !== OPENAI.url ? "chat" : provider.api;
  return { api, name, url, key, keyName };
}

function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search))
    return `${url.origin}${url.pathname}`.replace(/(?:\/chat\/completions|\/responses)?\/*$/, "");
  throw new RepriseError(
    "usage",
    "The model's base URL must be http or https, with no password or query, such as http://localhost:11434/v1.",
  );
}
