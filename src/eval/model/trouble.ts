/** What can go wrong with a request to a model, and what to do about each. */
import { APICallError, TypeValidationError } from "ai";
import { asArray, asObject, asString, type JsonObject, tryParseJson } from "../../base/json/json.ts";
import { messageOf, RepriseError } from "../../base/reprise-error.ts";
import type { OfferedTool, Turn, TurnRequest } from "./stream-turn.ts";

export interface Trouble {
  /** Completes the sentence "The model ...". */
  cause: string;
  /** `request` rules out sending this request again, and `model` sending any. */
  hopeless?: "request" | "model";
  /** What the user can do about it, as a sentence. */
  advice?: string;
  /** How long the endpoint asked us to wait. */
  retryAfterMs?: number;
}

/** Only some say so with 402. OpenAI and Google send a rate limit's status, and Anthropic a bad request's. */
const OUT_OF_CREDIT =
  /insufficient_quota|billing_(?:error|hard_limit)|credit balance|credits are depleted|API usage limits/i;

export function troubleWithTurn({ text, calls, ending }: Turn, { messages }: TurnRequest): Trouble | undefined {
  if (ending === "cut") return { cause: "broke off its reply" };
  if (ending === "refused") return { cause: "refused to answer" };
  if (text.trim() !== "" || calls.length > 0) return undefined;
  if (ending === "length")
    return { cause: "used up its tokens before it said anything; raise --max-tokens", hopeless: "request" };
  // A model that thinks its calls were the whole job ends with no word, and does so again if it is asked again.
  return messages.at(-1)?.role === "tool" ? undefined : { cause: "gave an empty reply" };
}

export function troubleWithError(error: unknown): Trouble {
  if (error instanceof RepriseError) return { cause: "cannot be asked", hopeless: "model", advice: error.message };
  if (TypeValidationError.isInstance(error)) return troubleWithShape(error.value);
  const call = APICallError.isInstance(error) ? error : undefined;
  const stated = call ? errorIn(call.responseBody ?? "") : asObject(error);
  const said = (wordsOf(stated) ?? messageOf(error))
    .replace(/\s+/g, " ")
    .slice(0, 600)
    .replace(/[. ]+$/, "");
  const status = call?.statusCode;
  if (call && status === undefined) return { cause: `could not be reached (${said})` };
  const cause = status && status >= 300 ? `answered HTTP ${status} (${said})` : `broke off its reply (${said})`;
  if (status === 402 || OUT_OF_CREDIT.test(`${stated.code} ${stated.type} ${said}`))
    return { cause, hopeless: "model", advice: "Add credit to the account, and run the command again to carry on." };
  if (!status || status < 300) return { cause };
  const google = googleDetails(stated);
  if (google.daily)
    return { cause, hopeless: "model", advice: "Its quota for the day is used up. Run the command again tomorrow." };
  if (status < 400 || [401, 403, 404, 405].includes(status) || google.badKey) return { cause, hopeless: "model" };
  if (status < 500 && ![408, 409, 429].includes(status)) return { cause, hopeless: "request" };
  return { cause, retryAfterMs: retryAfterOf(call?.responseHeaders ?? {}) ?? google.retryAfterMs };
}

/** A host that only partly speaks an API says the same again, whereas an error in an odd shape may pass. */
function troubleWithShape(event: unknown): Trouble {
  const text = JSON.stringify(event) ?? "";
  if ([event].flat().some((part) => asObject(part).error)) return troubleWithError(errorIn(text));
  const advice = "If the endpoint also speaks chat completions, name the model with no prefix.";
  return { cause: `sent an event that its API does not have (${text.slice(0, 300)})`, hopeless: "request", advice };
}

/** What to do if a refusal is of the tools on offer. Providers point at one by its place in the list, or by its name. */
export function adviceOnTools(cause: string, tools: readonly OfferedTool[]): string | undefined {
  const place = (/function_?declarations\[(\d+)/i.exec(cause) ??
    /\btools[.[](\d+)(?!\d*\]\.function_)/.exec(cause))?.[1];
  const words = cause.split(/[^\w-]+/);
  const tool = place === undefined ? tools.find(({ name }) => words.includes(name)) : tools[Number(place)];
  const cure = "with --pool, or with enabled_tools in the tasks";
  if (tool) return `It refuses the tool ${tool.name}. Leave that out ${cure}.`;
  if (tools.length === 0 || !/\btools\b|function[ _]declarations/.test(cause)) return undefined;
  return `It was offered ${tools.length} tools. If it takes fewer, narrow them ${cure}.`;
}

/** Gemini's compatible endpoint puts its error in a list, and others leave out the `error` around it. */
function errorIn(body: string): JsonObject {
  const whole = asObject([tryParseJson(body)].flat()[0]);
  const error = whole.error ?? asObject(whole.response).error ?? whole;
  return typeof error === "string" ? { message: error } : asObject(error);
}

/** OpenRouter's own message only says that a provider failed, and a validator's is a structure. */
function wordsOf({ message, detail, metadata }: JsonObject): string | undefined {
  const parts = [message ?? detail, asObject(metadata).raw].filter((part) => part !== undefined && part !== null);
  return parts.map((part) => asString(part) ?? JSON.stringify(part)).join(": ") || undefined;
}

/** https://cloud.google.com/apis/design/errors#error_details */
function googleDetails({ details }: JsonObject): { daily: boolean; badKey: boolean; retryAfterMs?: number } {
  const all = asArray(details).map(asObject);
  const quotas = all.flatMap(({ violations }) => asArray(violations)).map((violation) => asObject(violation).quotaId);
  const seconds = all.map(({ retryDelay }) => /^(\d+(?:\.\d+)?)s$/.exec(asString(retryDelay) ?? "")?.[1]).find(Boolean);
  return {
    // Its `retryDelay` is under a minute even then.
    daily: quotas.some((quota) => asString(quota)?.includes("PerDay")),
    badKey: all.some(({ reason }) => reason === "API_KEY_INVALID"),
    retryAfterMs: seconds === undefined ? undefined : Number(seconds) * 1000,
  };
}

function retryAfterOf(headers: Record<string, string>): number | undefined {
  const { "retry-after": after, "retry-after-ms": exact } = headers;
  const readings = [
    Number(exact || Number.NaN),
    Number(after || Number.NaN) * 1000,
    Date.parse(after ?? "") - Date.now(),
  ];
  const delay = readings.find((reading) => !Number.isNaN(reading));
  return delay && Math.max(0, delay);
}
