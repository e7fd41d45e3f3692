import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { asArray, asObject, stringifyJson } from "../../../base/json/json.ts";
import type { CassetteReader } from "../../../cassette/cassette-reader.ts";
import type { Exchange } from "../../../cassette/records.ts";
import { isToolError, textOf } from "../../../mcp/wire/protocol.ts";
import { isGap } from "../../../mcp/wire/served.ts";
import { WORKDIR } from "../../../mcp/wire/workdir.ts";
import { REASONS } from "../../show/readable.ts";
import type { CallRow, Excerpt, ExchangeView } from "../api/api.ts";
import { pictureOf } from "../api/picture.ts";
import { answerText } from "../api/search.ts";
import { callDiff } from "./call-diff.ts";
import { type CureSetting, cureSteps } from "./cures.ts";

/** Longer text is sent only when asked for. */
const WHOLE_CHARACTERS = 128_000;
const PREVIEW_CHARACTERS = 4000;
const SUMMARY_CHARACTERS = 200;
/** Of the images in an answer that is cut. */
const PICTURE_CHARACTERS = 12_000_000;

export function callRow(cassette: string, take: string, exchange: Exchange): CallRow {
  const { id, seq, server, tool, method, served, note, answerId, at, answeredAt } = exchange;
  const summary = Object.entries(exchange.arguments)
    .map(([name, value]) => `${name}: ${stringifyJson(value)}`)
    .join(", ");
  return {
    cassette,
    id,
    answer: answerId,
    seq,
    take,
    server,
    name: tool ?? method,
    // Every path starts alike, and a row has room only for its start.
    summary: summary.replaceAll(`"${WORKDIR}/`, '"…/').slice(0, SUMMARY_CHARACTERS),
    served: served ?? (note.failure ? "failed" : exchange.cancelled ? "cancelled" : "unanswered"),
    refused: exchange.error !== undefined || isToolError(exchange.result),
    probe: exchange.probe,
    milliseconds: answeredAt === undefined ? undefined : Math.round((answeredAt - at) / 100) / 10,
  };
}

export function excerptOf(text: string, preview: string = text): Excerpt {
  const shown = text.length > WHOLE_CHARACTERS ? preview.slice(0, PREVIEW_CHARACTERS) : text;
  return { text: shown, size: text.length };
}

interface Context {
  call: CallRow;
  reader: CassetteReader;
  setting: CureSetting;
  whole: boolean;
  /** The nearest recording, if its cassette is at hand. */
  recorded: Exchange | undefined;
}

export function exchangeView(exchange: Exchange, { call, reader, setting, whole, recorded }: Context): ExchangeView {
  const { note, served, answerId } = exchange;
  const cut = (text: string, preview?: string): Excerpt =>
    whole ? { text, size: text.length } : excerptOf(text, preview);
  const answer = answerId === undefined ? undefined : reader.row(answerId)?.bytes.toString();
  const reasons = note.reasons?.flatMap((reason) => REASONS[reason] ?? []).join("; ");
  const isLong = !whole && answer !== undefined && answer.length > WHOLE_CHARACTERS;
  const pictures = isLong ? picturesOf(exchange) : undefined;
  const preview = isLong
    ? textOf(exchange.result) || answerText(exchange).trim() || (pictures?.length ? "" : answer)
    : undefined;
  return {
    call,
    arguments: cut(argumentsText(exchange, reader)),
    answer: answer === undefined ? undefined : cut(answer, preview),
    pictures,
    why: note.failure ?? note.detail ?? (reasons ? `Why: ${reasons}.` : undefined),
    nearest: note.nearest && { take: note.nearest.take, diff: callDiff(exchange, recorded) },
    cures: isGap(served) ? cureSteps(exchange, setting) : [],
  };
}

/** As the agent wrote them, so that `1.10` stays `1.10`. */
function argumentsText({ id, arguments: given }: Exchange, reader: CassetteReader): string {
  const text = stringifyJson(given);
  if (text.length > WHOLE_CHARACTERS) return text;
  const request = reader.row(id)?.bytes.toString() ?? "";
  const root = parseTree(request);
  const node = root && findNodeAtLocation(root, ["params", "arguments"]);
  return node ? request.slice(node.offset, node.offset + node.length) : text;
}

function picturesOf({ result }: Exchange): string[] {
  const { content, contents } = asObject(result);
  let room = PICTURE_CHARACTERS;
  return asArray(content ?? contents).flatMap((block) => {
    const { mimeType, data, blob } = asObject(asObject(block).resource ?? block);
    const picture = pictureOf(mimeType, data ?? blob);
    if (!picture || picture.length > room) return [];
    room -= picture.length;
    return [picture];
  });
}
