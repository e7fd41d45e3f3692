import { expect, test } from "vitest";
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { player } from "../../src/engine/proxy/player.ts";
import { Caller } from "../../src/mcp/client/caller.ts";
import { Histories, Library } from "../../src/replay/library.ts";

const list = (...names) => ({ method: "tools/list", params: {}, result: { tools: names.map((name) => ({ name })) } });
const announcing = (name) => ({ method: "tools/call", params: { name, arguments: {} }, result: {}, announces: true });

/** A client of a replay of these exchanges. */
function replayOf(...exchanges) {
  const cassette = CassetteWriter.inMemory();
  const take = cassette.startTake({ origin: "record" }).id;
  const connection = cassette.openConnection({ take, server: "s" }).id;
  const append = (kind, exchange, message, served?) => {
    const bytes = Buffer.from(JSON.stringify({ jsonrpc: "2.0", ...message }));
    return cassette.append({ take, connection, kind, exchange, bytes, served });
  };
  for (const { method, params, result, announces } of exchanges) {
    const exchange = append("request", 0, { id: 1, method, params });
    if (announces) append("server", exchange, { method: "notifications/tools/list_changed" });
    append("answer", exchange, { id: 1, result }, "live");
  }
  return Caller.connect(player({ server: "s", histories: new Histories(new Library(lookupOf(cassette))) }));
}

test("a list that a write changed is not faithful before that write, and refuses no tool", async () => {
  const client = await replayOf(announcing("enable"), list("get_new"));
  expect((await client.request("tools/list", {})).served).toBe("approximate");
  expect((await client.callTool("get_old", {})).served).toBe("miss");
  await client.callTool("enable", {});
  expect((await client.request("tools/list", {})).served).toBe("exact");
});

test("a list that a read outdated refuses no tool, and one that only a write outdated does until then", async () => {
  const afterRead = await replayOf(list("find_tools"), announcing("find_tools"));
  await afterRead.callTool("find_tools", {});
  expect((await afterRead.callTool("get_new", {})).served).toBe("miss");
  const beforeWrite = await replayOf(list("enable"), announcing("enable"));
  expect((await beforeWrite.callTool("get_new", {})).served).toBe("rejected");
});
