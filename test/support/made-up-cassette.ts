import { stringifyJson } from "../../src/base/json/json.ts";
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { player } from "../../src/engine/proxy/player.ts";
import { Caller } from "../../src/mcp/client/caller.ts";
import { textOf } from "../../src/mcp/wire/protocol.ts";
import { Histories, Library } from "../../src/replay/library.ts";

/** Writes a take message by message, so that a test decides exactly what overlapped and what went unanswered. */
export function madeUpTake(cassette: CassetteWriter, { tools = [], ...options } = {}) {
  const take = cassette.startTake({ origin: "record", ...options });
  const connections = new Map();
  const append = (server, kind, exchange, message, served?) => {
    const bytes = Buffer.from(stringifyJson({ jsonrpc: "2.0", id: 1, ...message }));
    return cassette.append({ take: take.id, connection: connections.get(server).id, kind, exchange, bytes, served });
  };
  const send = (server, method, params) => {
    if (!connections.has(server)) {
      connections.set(server, cassette.openConnection({ take: take.id, server }));
      send(server, "initialize", { capabilities: {} })({ protocolVersion: "2025-11-25", capabilities: { tools: {} } });
      if (tools.length > 0) send(server, "tools/list", {})({ tools });
    }
    const exchange = append(server, "request", 0, { method, params });
    return (result) => append(server, "answer", exchange, { result }, "live");
  };
  /** Sends a call, and returns the function that answers it. Text that starts with `!` is a tool's error. */
  const begin = (tool, args, server = "s") => {
    const answer = send(server, "tools/call", { name: tool, arguments: args });
    return (text) => answer({ content: [{ type: "text", text }], ...(text.startsWith("!") && { isError: true }) });
  };
  const self = {
    take,
    begin,
    call(tool, args, text, server?) {
      begin(tool, args, server)(text);
      return self;
    },
  };
  return self;
}

/** A scripted agent in a new take. Each call resolves to how it was served and, unless it missed, the text. */
export function agentOn(cassette: CassetteWriter, { tools = {}, sharedState = [], from, strict } = {}) {
  const library = new Library(lookupOf(cassette), { sharedState, tools: new Map(Object.entries(tools)) });
  const histories = new Histories(library, from && cassette.take(from));
  const callers = new Map();
  const reply = async (tool, args, server = "s") => {
    if (!callers.has(server)) callers.set(server, await Caller.connect(player({ server, histories, strict })));
    return callers.get(server).callTool(tool, args);
  };
  const call = async (tool, args = {}, server?) => {
    const { served, result } = await reply(tool, args, server);
    return served === "miss" ? served : `${served} ${textOf(result)}`;
  };
  return Object.assign(call, { reply });
}

export function madeUpCassette(script, options = {}) {
  const cassette = CassetteWriter.inMemory();
  script(madeUpTake(cassette, options));
  return cassette;
}
