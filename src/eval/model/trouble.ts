/** What can go wrong with a request to a model, and what to do about each. */
import { APICallError } from "ai";
import { asObject, asString } from "../../base/json/json.ts";
import { messageOf } from "../../base/reprise-error.ts";
import type { Turn } from "./stream-turn.ts";

export interface Trouble {
  /** Completes the sentence "The model ...". */
  cause: string;
  /** `request` rules out sending this request again, and `model` sending any. */
  hopeless?: "request" | "model";
  /** How long the endpoint asked us to wait. */
  retryAfterMs?: number;
}

export function troubleWithTurn({ text, calls, ending }: Turn): Trouble | undefined {
  if (ending === "cut") return { cause: "broke off its reply" };
  if (ending === "refused") return { cause: "refused to answer" };
  if (text.trim() !== "" || calls.length > 0) return undefined;
  return ending === "length"
    ? { cause: "used up its tokens before it said anything; raise --max-tokens", hopeless: "request" }
    : { cause: "gave an empty reply" };
}

export function troubleWithError(error: unknown): Trouble {
  const said = (asString(asObject(error).message) ?? messageOf(error)).slice(0, 400).replace(/\.$/, "");
  if (!APICallError.isInstance(error)) return { cause: `broke off its reply (${said})` };
  const { statusCode: status, responseHeaders: headers = {} } = error;
  if (status === undefined) return { cause: `could not be reached (${said})` };
  if (status < 300) return { cause: `broke off its reply (${said})` };
  const cause = `answered HTTP ${status} (${said})`;
  if (status < 400 || [401, 402, 403, 404, 405].includes(status)) return { cause, hopeless: "model" };
  if (status < 500 && ![408, 409, 429].includes(status)) return { cause, hopeless: "request" };
  return { cause, retryAfterMs: retryAfterOf(headers) };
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
