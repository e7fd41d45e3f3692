/** Endpoints that claim one API differ in what they take. Their refusals say how, and later requests follow suit. */
import type { Api } from "./endpoint.ts";

/** Each way to change a request, with the words of a refusal that call for it. */
const CONCESSIONS = [
  // OpenAI's newer models take tools on chat completions only with reasoning off, which would be another model's score.
  { name: "responses-api", words: /v1\/responses/, api: "chat" },
  // Reasoning models refuse any temperature but their own, and the older name of the limit, wherever they are hosted.
  { name: "no-temperature", words: /temperature/i, api: undefined },
  { name: "max-completion-tokens", words: /max_completion_tokens/, api: "chat" },
  // Some hosts demand a reply's reasoning back, and others refuse the field that they sent it in.
  { name: "no-reasoning-text", words: /\breasoning_content\b|['"`.]reasoning['"`:]/, api: "chat" },
] as const;

export type Concession = (typeof CONCESSIONS)[number]["name"];

/** The change that a refusal asks for, unless the refused request had made it already. */
export function concessionFor(refusal: string, api: Api, made: ReadonlySet<Concession>): Concession | undefined {
  return CONCESSIONS.find((each) => (each.api ?? api) === api && !made.has(each.name) && each.words.test(refusal))
    ?.name;
}
