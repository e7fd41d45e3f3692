import { asString } from "../../base/json/json.ts";
import type { Exchange, Take } from "../../cassette/records.ts";
import { isGap } from "../../mcp/wire/served.ts";
import { type CurePaths, curesFor } from "../../replay/cure.ts";

export function promptOf({ method, params }: Exchange): string | undefined {
  return method === "prompts/get" ? asString(params.name) : undefined;
}

/** A line of `show --json`. The fields after `served` appear only where they apply. */
export function exchangeJson(take: Take, exchange: Exchange, paths: CurePaths): object {
  const { seq, server, method, tool, result, error, served, note } = exchange;
  return {
    take: take.name,
    seq,
    server,
    method,
    tool: tool ?? null,
    arguments: exchange.arguments,
    result,
    error,
    served: served ?? null,
    prompt: promptOf(exchange),
    reasons: note.reasons,
    detail: note.detail ?? note.failure,
    nearest: note.nearest,
    cures: isGap(served) ? curesFor(exchange, paths) : undefined,
    redacted: note.redacted,
    cancelled: exchange.cancelled || undefined,
    rounds: exchange.rounds > 1 ? exchange.rounds : undefined,
    probe: exchange.probe || undefined,
  };
}
