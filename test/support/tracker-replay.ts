/** The tracker in this process: recorded into a cassette in memory, and replayed from there. */
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { ConnectionLog } from "../../src/engine/proxy/connection-log.ts";
import { player } from "../../src/engine/proxy/player.ts";
import { tap } from "../../src/engine/proxy/tap.ts";
import { Caller } from "../../src/mcp/client/caller.ts";
import { jsonIn } from "../../src/mcp/tools/result-fields.ts";
import { textOf } from "../../src/mcp/wire/protocol.ts";
import { Histories, Library } from "../../src/replay/library.ts";
import { rulesOf } from "../../src/suite/config/config.ts";
import { seedDatabase, trackerSession } from "../fixtures/tracker.js";

/** A server in this process. `open` gives each connection its `list` and `call`, and any other methods by their names. */
export function inProcess(open) {
  return (listener) => {
    const session = open();
    const capabilities = { tools: {}, prompts: {}, resources: {} };
    const methods = {
      initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities, serverInfo: { name: "s", version: "1" } }),
      "tools/list": () => ({ tools: session.list() }),
      "tools/call": session.call,
      ...session,
    };
    const close = () => queueMicrotask(() => listener.closed({ cause: "was closed", asked: true, code: 0 }));
    const send = ({ bytes }) => {
      const { id, method, params } = JSON.parse(bytes.toString());
      if (id !== undefined)
        listener.frame({ bytes: Buffer.from(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method](params) })) });
    };
    return { send, end: close, close };
  };
}

export function trackerDial() {
  const db = seedDatabase();
  return inProcess(() =>
    trackerSession(
      () => db,
      () => {},
    ),
  );
}

/** Calls tools, and gives each reply with its text, parsed if it is JSON, as `said`. */
export function agentAt(dial) {
  let caller: Caller | undefined;
  const request = async (method, params = {}) => {
    if (!caller) {
      caller = await Caller.connect(dial);
      await caller.list("tools/list");
    }
    const reply = await caller.request(method, params);
    return { ...reply, said: jsonIn(textOf(reply.result)) ?? textOf(reply.result) };
  };
  const reconnect = async () => {
    await caller?.close();
    caller = undefined;
  };
  return Object.assign((name, args = {}) => request("tools/call", { name, arguments: args }), { request, reconnect });
}

/** Adds a take in which `script` drives an agent on a fresh server. */
export async function recorded(
  script,
  { cassette = CassetteWriter.inMemory(), dial = trackerDial(), ...options } = {},
) {
  const take = cassette.startTake({ origin: "record", ...options });
  const agent = agentAt(tap(dial, () => new ConnectionLog({ cassette, server: "s", take: () => take })));
  await script(agent);
  await agent.reconnect();
  return cassette;
}

export function replaying(cassette, { strict = false, from = undefined, ...config } = {}) {
  const histories = new Histories(new Library(lookupOf(cassette), rulesOf(config)), from && cassette.take(from));
  return agentAt(player({ server: "s", histories, strict }));
}
