import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { makeCalls, servers } from "./setting.js";

const clients = {};
for (const [name, entry] of servers) {
  const versionNegotiation = { mode: process.env.NEGOTIATION };
  clients[name] = new Client({ name: "client-2", version: "1.0.0" }, { versionNegotiation });
  await clients[name].connect(
    entry.url ? new StreamableHTTPClientTransport(new URL(entry.url)) : new StdioClientTransport(entry),
  );
  console.error(`${name} speaks ${clients[name].getNegotiatedProtocolVersion()}`);
}
await makeCalls(clients);
