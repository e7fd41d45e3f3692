import { asArray, asObject, canonicalJson, type Json, type JsonObject, without } from "../../base/json/json.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { openExchange } from "../../cassette/exchanges.ts";
import type { Exchange, Row, Take } from "../../cassette/records.ts";
import type { Made } from "../../mcp/tools/binding.ts";
import { classify } from "../../mcp/tools/effect.ts";
import { MadeValueFinder } from "../../mcp/tools/made-values.ts";
import { NO_RULES, type Rules, ruleFor } from "../../mcp/tools/rules.ts";
import { bodyOf, idKey, readMessage } from "../../mcp/wire/message.ts";
import { isCall, isToolError, META, metaOf } from "../../mcp/wire/protocol.ts";
import { isAnswered } from "../../mcp/wire/served.ts";

export interface ScriptedCall {
  server: string;
  method: string;
  /** As stored, since only the bytes tell the folder's placeholder from text that says the same. */
  request: Buffer;
  /** What the client answered to the server's own requests during the call. */
  replies: Json[];
  /** The later requests of a multi-round call, as stored. */
  rounds: Buffer[];
  /** What the server invented in its answer, which a live server will invent anew. */
  made: Made[];
}

export interface Script {
  steps: ScriptedCall[];
  /** What the client declared to each server. */
  capabilities: Map<string, JsonObject>;
  /** The servers whose list of tools tells the checker what a call did, where its name does not. */
  hinted: Set<string>;
  answer: string | undefined;
}

/** The calls of a take that a server answered. The others changed nothing that is known. */
export function scriptOf(cassette: CassetteReader, take: Take, rules: Rules = NO_RULES): Script {
  const finder = new MadeValueFinder();
  const definitions = new Map<string, JsonObject>();
  const script: Script = { steps: [], capabilities: new Map(), hinted: new Set(), answer: take.answer };
  let later: Map<string, Buffer[]> | undefined;
  for (const exchange of cassette.exchanges(take)) {
    const { id, server, method, params, probe, served } = exchange;
    if (exchange.rounds > 1) later ??= laterRounds(cassette, take);
    const rounds = later?.get(callKey(exchange))?.splice(0, exchange.rounds - 1) ?? [];
    const declared = method === "initialize" ? params.capabilities : metaOf(params)[META.capabilities];
    if (declared && !probe) script.capabilities.set(server, asObject(declared));
    const answered = isAnswered(served);
    const request = answered && !probe && isCall(method) ? cassette.row(id) : undefined;
    const { tool = "", arguments: args, result } = exchange;
    for (const listed of method === "tools/list" ? asArray(asObject(result).tools).map(asObject) : [])
      definitions.set(`${server}.${listed.name}`, listed);
    const rule = ruleFor(rules, server, tool);
    const { effect } = classify(tool, definitions.get(`${server}.${tool}`), rule, args);
    if (effect !== classify(tool, undefined, rule, args).effect) script.hinted.add(server);
    const wrote = tool !== "" && !isToolError(result) && effect !== "read";
    if (request)
      script.steps.push({
        made: finder.next({ tool, arguments: args, result, wrote, volatile: rule.volatile }),
        server,
        method,
        request: request.bytes,
        replies: repliesIn(cassette.parts(request)),
        rounds,
      });
  }
  return script;
}

/** The requests that carry a call on, in order, by the call. An exchange keeps only its last. */
function laterRounds(cassette: CassetteReader, take: Take): Map<string, Buffer[]> {
  const rounds = new Map<string, Buffer[]>();
  for (const row of cassette.rows(take)) {
    const round = row.kind === "request" ? openExchange(row, cassette.connection(row.connection), 0) : undefined;
    if (!round || (round.params.inputResponses ?? round.params.requestState) === undefined) continue;
    rounds.set(callKey(round), [...(rounds.get(callKey(round)) ?? []), row.bytes]);
  }
  return rounds;
}

function callKey({ server, method, params }: Exchange): string {
  return canonicalJson([server, method, without(params, "_meta", "inputResponses", "requestState")]);
}

/** Without those to `ping` and `roots/list`, which are answered before an agent is asked. */
function repliesIn(parts: readonly Row[]): Json[] {
  const asked = new Set<string>();
  return parts.flatMap(({ kind, bytes }) => {
    const message = kind === "answer" ? undefined : readMessage(bytes);
    if (message?.kind === "request" && message.method !== "ping" && message.method !== "roots/list")
      asked.add(idKey(message.id));
    return message?.kind === "response" && !message.isError && asked.has(idKey(message.id))
      ? [bodyOf(message) ?? {}]
      : [];
  });
}
