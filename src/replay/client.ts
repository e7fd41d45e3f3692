import { asArray, asObject, asString, type Json, type JsonObject, jsonEquals, without } from "../base/json/json.ts";
import { bodyOf, type Message } from "../mcp/wire/message.ts";
import { CAPABILITY_FOR, ERROR, type Era, isHandshake, needsInput } from "../mcp/wire/protocol.ts";
import { WORKDIR } from "../mcp/wire/workdir.ts";
import type { Recording, ServerMessage } from "./recording.ts";

/** Who is asking, and what they have replied so far to the server's requests within this call. */
export interface Client {
  era: Era;
  capabilities: JsonObject;
  replies: readonly Message[];
  /** Equal for all the requests of one connection. */
  connection?: unknown;
  /** A probe asks the process that served the agent, so it is on whatever connection the agent was. */
  isProbe?: boolean;
}

export function declares({ capabilities }: Client, method: string): boolean {
  const capability = CAPABILITY_FOR.get(method);
  return capability === undefined || capabilities[capability] !== undefined;
}

export function sameCapabilities(a: JsonObject, b: JsonObject): boolean {
  return jsonEquals(a, b);
}

/** The server's requests that this client will be sent before the answer. */
export function requestsFor(client: Client, steps: readonly ServerMessage[]): ServerMessage[] {
  return steps.filter(
    ({ message }) => message.kind === "request" && client.era === "legacy" && declares(client, message.method),
  );
}

/** Whether a recording can be played to a client: fully, as an approximation, or not, with the reason. */
export type Fit = "full" | "approximate" | "era" | "capability" | "reply";

export function fitOf(recording: Recording, client: Client): Fit {
  const { before, call, errorCode } = recording;
  if (errorCode === ERROR.missingCapability) {
    const required = asObject(asObject(asObject(recording.body).data).requiredCapabilities);
    if (client.era !== "modern") return "era";
    return Object.keys(required).some((name) => client.capabilities[name] === undefined) ? "full" : "capability";
  }
  if (recording.era !== client.era && !isHandshake(call.ask.method) && isEraBound(recording)) return "era";
  if (recording.era === "modern" && needsInput(recording.body)) {
    const asked = Object.values(asObject(asObject(recording.body).inputRequests));
    if (!asked.every((request) => declares(client, asString(asObject(request).method) ?? ""))) return "capability";
  }
  if (before.length === 0) return "full";
  const sent = requestsFor(client, before);
  let fit: Fit = "full";
  for (const step of before) {
    const { kind, method } = step.message;
    if (kind !== "request" || method === "ping") continue;
    const index = sent.indexOf(step);
    const reply = client.replies[index];
    if (index === -1 && method !== "roots/list") return client.era === "modern" ? "era" : "capability";
    const differs = index === -1 || (reply && !(step.reply && jsonEquals(substance(step.reply), substance(reply))));
    const tolerated =
      method === "roots/list" || (method === "sampling/createMessage" && reply?.isError === step.reply?.isError);
    if (differs && !tolerated) return "reply";
    if (differs || step.ambiguous) fit = "approximate";
  }
  return fit;
}

/**
 * Whether each of two replies to `roots/list` names real folders, and not the same ones. A reply with none, or with the
 * sandbox alone, may be Reprise's own, which it gives in place of whatever the client would name.
 */
export function areOtherRoots(recorded: Message | undefined, given: Message): boolean {
  const [before, now] = [recorded, given].map((reply) =>
    asArray(asObject(reply && bodyOf(reply)).roots)
      .map((root) => asString(asObject(root).uri)?.replace(/\/$/, ""))
      .sort()
      .join("\n"),
  );
  return before !== now && [before, now].every((uris) => uris !== "" && uris !== `file://${WORKDIR}`);
}

function substance(reply: Message): Json {
  return [reply.isError, without(asObject(bodyOf(reply)), "_meta")];
}

/** Multi-round calls, tasks and subscriptions have another shape in each era, and are not translated. */
function isEraBound({ call, body }: Recording): boolean {
  const { resultType = "complete", task } = asObject(body);
  return (
    resultType !== "complete" ||
    (task !== undefined && call.ask.params.task !== undefined) ||
    /^(?:tasks|subscriptions)\//.test(call.ask.method)
  );
}
