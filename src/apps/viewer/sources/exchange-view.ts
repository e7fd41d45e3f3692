import { diffLines } from "diff";
import { stringifyJson } from "../../../base/json/json.ts";
import type { CassetteReader } from "../../../cassette/cassette-reader.ts";
import type { Exchange } from "../../../cassette/records.ts";
import type { Nearest } from "../../../mcp/wire/outcome.ts";
import { isToolError, textOf } from "../../../mcp/wire/protocol.ts";
import { isGap } from "../../../mcp/wire/served.ts";
import { WORKDIR } from "../../../mcp/wire/workdir.ts";
import { type CurePaths, curesFor } from "../../../replay/cure.ts";
import { REASONS } from "../../show/readable.ts";
import type { CallRow, DiffLine, Excerpt, ExchangeView } from "../api/api.ts";

/** Longer text is sent only when asked for. */
const WHOLE_CHARACTERS = 128_000;
const PREVIEW_CHARACTERS = 4000;
const SUMMARY_CHARACTERS = 200;
const DIFF_CONTEXT = 3;
const DIFF_LINES = 200;
const DIFF_WIDTH = 600;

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
  paths: CurePaths;
  whole: boolean;
  /** The nearest recording, if its cassette is at hand. */
  recorded: Exchange | undefined;
}

export function exchangeView(exchange: Exchange, { call, reader, paths, whole, recorded }: Context): ExchangeView {
  const { note, served, answerId } = exchange;
  const cut = (text: string, preview?: string): Excerpt =>
    whole ? { text, size: text.length } : excerptOf(text, preview);
  const answer = answerId === undefined ? undefined : reader.row(answerId)?.bytes.toString();
  const reasons = note.reasons?.flatMap((reason) => REASONS[reason] ?? []).join("; ");
  return {
    call,
    arguments: cut(stringifyJson(exchange.arguments)),
    answer: answer === undefined ? undefined : cut(answer, textOf(exchange.result) || answer),
    why: note.failure ?? note.detail ?? (reasons ? `Why: ${reasons}.` : undefined),
    nearest: note.nearest && { take: note.nearest.take, diff: diffOf(exchange, recorded) },
    cures: isGap(served) ? curesFor(exchange, paths) : [],
  };
}

/** Without the recording itself, the log still has the first path that differs. */
function diffOf(asked: Exchange, recorded: Exchange | undefined): DiffLine[] {
  const textOfCall = ({ arguments: given }: Exchange): string => {
    const sorted = Object.entries(given).sort(([a], [b]) => (a < b ? -1 : 1));
    return sorted.map(([name, value]) => `${name}: ${stringifyJson(value, 2)}\n`).join("");
  };
  const changes = recorded && diffLines(textOfCall(recorded), textOfCall(asked), { maxEditLength: DIFF_LINES });
  const lines = changes?.flatMap(({ value, added, removed }): DiffLine[] => {
    const side = added ? "asked" : removed ? "recorded" : "both";
    const texts = value.replace(/\n$/, "").split("\n");
    const hidden = side === "both" ? texts.length - 2 * DIFF_CONTEXT : 0;
    if (hidden > 1) texts.splice(DIFF_CONTEXT, hidden, `… ${hidden} lines are the same`);
    return texts.map((text) => ({ side, text }));
  });
  const nearest: Partial<Nearest> = asked.note.nearest ?? {};
  const { path } = nearest;
  if (lines?.length && (!path || lines.every(({ side, text }) => side === "both" || text.length <= DIFF_WIDTH))) {
    return lines.slice(0, 2 * DIFF_LINES).map(({ side, text }) => ({ side, text: text.slice(0, DIFF_WIDTH) }));
  }
  if (!path) return [{ side: "both", text: stringifyJson(asked.arguments).slice(0, DIFF_WIDTH) }];
  return (["recorded", "asked"] as const).map((side) => ({ side, text: `${path}: ${nearest[side]}` }));
}
