import { asObject, asString, type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { spliceAt, textAt } from "../../base/json/scan.ts";
import type { Ask } from "../../mcp/wire/key.ts";
import { errorBytes, type Message, paramsOf, resultBytes, withId } from "../../mcp/wire/message.ts";
import { ERROR, META, metaOf, toolError } from "../../mcp/wire/protocol.ts";
import { errorFor, resultFor } from "../../mcp/wire/translate.ts";
import { expandWorkdir } from "../../mcp/wire/workdir.ts";
import type { Choice } from "../../replay/choice.ts";
import type { Client } from "../../replay/client.ts";

const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/** The answer's bytes. A recording changes only in its id, unless it must be reworded or translated. */
export function answerBytes(
  { recording, result, text = "", code }: Choice,
  id: string,
  { method }: Ask,
  { era }: Client,
): Buffer {
  const foreign = recording !== undefined && recording.era !== era;
  if (result !== undefined) return resultBytes(id, foreign ? resultFor(era, method, result) : result);
  if (!recording?.answer) {
    return method === "tools/call"
      ? resultBytes(id, resultFor(era, method, toolError(text)))
      : errorBytes(id, code ?? ERROR.miss, text);
  }
  const bytes = withId(recording.answer, id);
  if (!foreign) return bytes;
  if (recording.answer.isError) return spliceAt(bytes, ["error"], stringifyJson(errorFor(era, method, recording.body)));
  return spliceAt(bytes, ["result"], stringifyJson(resultFor(era, method, recording.body)));
}

/** A recorded progress or log notification as this request should get it, or undefined if it did not ask for such. */
export function notificationFor(
  notification: Message,
  request: Message,
  params: JsonObject,
  { era }: Client,
  legacyLevel: string,
): Buffer | undefined {
  if (notification.method === "notifications/progress") {
    const token = textAt(request.bytes, ["params", "_meta", "progressToken"]);
    return token === undefined ? undefined : spliceAt(notification.bytes, ["params", "progressToken"], token);
  }
  if (notification.method !== "notifications/message") return notification.bytes;
  const wanted = era === "modern" ? asString(metaOf(params)[META.logLevel]) : legacyLevel;
  const level = LOG_LEVELS.indexOf(asString(asObject(paramsOf(notification)).level) ?? "");
  return wanted !== undefined && (level === -1 || level >= LOG_LEVELS.indexOf(wanted)) ? notification.bytes : undefined;
}

/** Puts a real folder and its name where the cassette has their placeholders, leaving every other byte alone. */
export function withWorkdir(bytes: Buffer, workdir: string): Buffer {
  if (!bytes.includes("${")) return bytes;
  const inJson = (value: string): string => Buffer.from(JSON.stringify(value).slice(1, -1)).toString("latin1");
  return Buffer.from(expandWorkdir(bytes.toString("latin1"), workdir, inJson), "latin1");
}
