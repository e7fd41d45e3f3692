import { asArray, asObject, asString, type JsonObject, leavesOf, stringifyJson } from "../../base/json/json.ts";
import type { Exchange, TakeLog } from "../../cassette/records.ts";
import { normalArguments } from "../../mcp/tools/arguments.ts";
import { classify } from "../../mcp/tools/effect.ts";
import { type Effect, type Rules, ruleFor, type ToolRule } from "../../mcp/tools/rules.ts";
import { CHANGING_SQL, DRY_RUN_NAME, MODE, plainName } from "../../mcp/tools/vocabulary.ts";
import { isEvidence } from "../../mcp/wire/outcome.ts";
import { isCall, isToolError, needsInput, textOf } from "../../mcp/wire/protocol.ts";
import { isApproximate, isMiss, isSimulated, isWithheld } from "../../mcp/wire/served.ts";
import { resultText } from "../task/result-text.ts";
import { Wording } from "../task/wording.ts";

export function succeeded({ result, served }: Exchange): boolean {
  return result !== undefined && !isMiss(served) && !isToolError(result) && !needsInput(result);
}

/** An answer that a simulator gave, or that was recorded in another state, proves no value. */
export function isDoubtful({ served, note }: Exchange): boolean {
  if (note.untouched) return false;
  if (!isApproximate(served)) return isSimulated(served);
  return note.reasons?.some((reason) => reason === "history" || reason === "world") ?? false;
}

/** Whether the server certainly turned a call down. A miss, or an error recorded in another state, does not show that. */
export function wasRefused(call: Exchange): boolean {
  return isWithheld(call.served) || (isEvidence(call) && !succeeded(call) && !call.cancelled);
}

const LONE_QUERY = /^\s*(?:select|explain|show)\s(?![^;]*\b(?:into|analy[sz]e)\b)[^;]*(?:;\s*)?$/i;

/** The agent's calls in a take, with lookups by tool. Each lookup is built on first use. */
export class Trace {
  readonly log: TakeLog;
  readonly fair: boolean;
  /** Under paper scoring, only tool calls. */
  readonly calls: Exchange[];
  readonly #rules: Rules;
  readonly #byTool = new Map<string, Exchange[]>();
  readonly #said = new Map<Exchange, Wording>();
  readonly #asked = new Map<Exchange, Wording>();
  readonly #effects = new Map<Exchange, Effect>();
  #servers: string[] | undefined;
  #definitions: Map<string, Map<string, JsonObject>> | undefined;

  constructor(log: TakeLog, rules: Rules, fair = true) {
    this.log = log;
    this.fair = fair;
    this.#rules = rules;
    this.calls = log.exchanges.filter(
      ({ probe, method }) => !probe && (fair ? isCall(method) : method === "tools/call"),
    );
    for (const call of this.calls) {
      if (call.tool === undefined) continue;
      const key = this.keyOf(call.server, call.tool);
      if (!this.#byTool.get(key)?.push(call)) this.#byTool.set(key, [call]);
    }
  }

  /** Tools that count as one have one key. */
  keyOf(server: string, tool: string): string {
    return `${server}.${(this.fair && this.ruleOf(server, tool).sameAs) || tool}`;
  }

  callsTo(server: string, tool: string): readonly Exchange[] {
    return this.#byTool.get(this.keyOf(server, tool)) ?? [];
  }

  /** The servers on which a tool of this name was called. */
  serversCalledWith(tool: string): string[] {
    this.#servers ??= [...new Set(this.calls.map(({ server }) => server))];
    return this.#servers.filter((server) => this.callsTo(server, tool).length > 0);
  }

  ruleOf(server: string, tool: string): ToolRule {
    return this.#rules.tools.size === 0 ? {} : ruleFor(this.#rules, server, tool);
  }

  /** The tools that the take's servers listed, by server and name. */
  get definitions(): ReadonlyMap<string, ReadonlyMap<string, JsonObject>> {
    if (this.#definitions) return this.#definitions;
    this.#definitions = new Map();
    for (const { method, server, result } of this.log.exchanges) {
      if (method !== "tools/list" || result === undefined) continue;
      const tools = this.#definitions.get(server) ?? new Map<string, JsonObject>();
      for (const tool of asArray(asObject(result).tools))
        tools.set(asString(asObject(tool).name) ?? "", asObject(tool));
      this.#definitions.set(server, tools);
    }
    return this.#definitions;
  }

  schemaOf(server: string, tool = ""): JsonObject {
    return asObject(this.definitions.get(server)?.get(tool)?.inputSchema);
  }

  effectOf(server: string, tool: string | undefined, args?: JsonObject): Effect {
    if (tool === undefined) return "read";
    return classify(tool, this.definitions.get(server)?.get(tool), this.ruleOf(server, tool), args).effect;
  }

  /** As `effectOf`, but the arguments count too, unless a rule settles it: a dry run, a mode that lists, a statement. */
  effectOfCall(call: Exchange): Effect {
    const effect = this.#effects.get(call) ?? this.#effectByArguments(call);
    this.#effects.set(call, effect);
    return effect;
  }

  #effectByArguments(call: Exchange): Effect {
    const effect = this.effectOf(call.server, call.tool, call.arguments);
    if (effect === "read" || this.ruleOf(call.server, call.tool ?? "").effect) return effect;
    for (const [name, value] of Object.entries(this.fullArguments(call))) {
      if (value === true && DRY_RUN_NAME.test(plainName(name))) return "read";
      if (typeof value !== "string") continue;
      if (MODE.test(name) && /^(?:list|show|get)\b/.test(value)) return "read";
      if (!/^(?:sql|query|statement)$/i.test(name)) continue;
      if (LONE_QUERY.test(value)) return "read";
      if (CHANGING_SQL.test(value.toLowerCase())) return "write";
    }
    return effect;
  }

  /** A call's arguments with the schema's defaults filled in, and the config's `paths` in their plain form. */
  fullArguments({ server, tool = "", arguments: args, note }: Exchange): JsonObject {
    const { paths } = this.ruleOf(server, tool);
    return { ...note.defaults, ...normalArguments(args, this.schemaOf(server, tool), { paths }) };
  }

  /** The text of a call's result. */
  said(call: Exchange): Wording {
    return remembered(this.#said, call, () => {
      return this.fair ? resultText(call.result) : textOf(call.result) || stringifyJson(call.result);
    });
  }

  /** What each successful call told the agent. */
  *resultTexts(): Generator<string> {
    for (const call of this.calls) if (succeeded(call)) yield this.said(call).raw;
  }

  /** The text of a call's arguments. */
  asked(call: Exchange): Wording {
    return remembered(this.#asked, call, () => Array.from(leavesOf(call.arguments), ([leaf]) => leaf).join("\n"));
  }
}

function remembered(known: Map<Exchange, Wording>, call: Exchange, text: () => string): Wording {
  const wording = known.get(call) ?? new Wording(text());
  known.set(call, wording);
  return wording;
}
