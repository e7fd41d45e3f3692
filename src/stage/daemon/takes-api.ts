import type { IncomingMessage } from "node:http";
import { didYouMean } from "../../base/document/likely.ts";
import { isObject, type JsonObject, tryParseJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { HttpError, notAllowed } from "../../mcp/http/http-error.ts";
import { readLimited } from "../../mcp/http/incoming.ts";
import type { Verdict } from "../../scoring/check/verdict.ts";
import { verdictText } from "../../scoring/check/verdict-text.ts";
import type { PrivateTake, Takes } from "./takes.ts";

export interface TakeAddress {
  /** The take's three routes are below it. */
  url: string;
  /** For an agent, with an entry for each server. */
  config: { mcpServers: Record<string, { type: "http"; url: string; headers?: Record<string, string> }> };
}

export function addressOf({ served, key, token }: PrivateTake, origin: string, withToken: boolean): TakeAddress {
  const url = `${origin}/t/${key}`;
  const headers = withToken && { headers: { Authorization: `Bearer ${token}` } };
  const entries = served.take.servers.map((server) => {
    return [server, { type: "http", url: `${url}/mcp/${encodeURIComponent(server)}`, ...headers }] as const;
  });
  return { url, config: { mcpServers: Object.fromEntries(entries) } };
}

export async function openTake(takes: Takes, request: IncomingMessage, limit: number): Promise<PrivateTake> {
  const fields = await readFields(request, limit, ["name", "task_id", "from", "world"]);
  const [empty] = Object.entries(fields).find(([, value]) => value === "") ?? [];
  if (empty) throw new RepriseError("bad-request", `"${empty}" cannot be empty.`);
  const { task_id: taskId, ...rest } = fields;
  return takes.open({ ...rest, ...(taskId && { taskId }) });
}

export async function endTake(
  takes: Takes,
  name: string,
  request: IncomingMessage,
  limit: number,
): Promise<JsonObject> {
  const { answer } = await readFields(request, limit, ["answer"]);
  const ended = await takes.end(name, answer);
  if (!ended) throw new HttpError(404, `No take "${name}" is open.`);
  const wantsText = new URLSearchParams(request.url?.split("?")[1]).has("text");
  return wantsText && "verdict" in ended ? { ...ended, text: verdictText(ended as Verdict) } : ended;
}

/** An optional JSON object of optional strings. Its Content-Type is not checked, since `curl -d` gives a wrong one. */
async function readFields<Field extends string>(
  request: IncomingMessage,
  limit: number,
  known: readonly Field[],
): Promise<Partial<Record<Field, string>>> {
  if (request.method !== "POST") throw notAllowed("POST");
  const body = tryParseJson((await readLimited(request, limit)).toString().trim() || "{}");
  if (!isObject(body))
    throw new RepriseError("bad-request", `The body must be a JSON object with: ${known.join(", ")}.`);
  const fields: Partial<Record<Field, string>> = {};
  for (const [name, value] of Object.entries(body)) {
    const field = known.find((candidate) => candidate === name);
    if (!field) {
      const hint = didYouMean(name, known) || ` The fields are: ${known.join(", ")}.`;
      throw new RepriseError("bad-request", `There is no field "${name}".${hint}`);
    }
    if (typeof value === "string") fields[field] = value;
    else if (value !== null) throw new RepriseError("bad-request", `"${name}" must be a string.`);
  }
  return fields;
}
