import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { makeCalls, servers } from "./setting.js";

const clients = {};
for (const [name, entry] of servers) {
  clients[name] = new Client({ name: "sdk-1", version: "1.0.0" });
  await clients[name].connect(
    entry.url ? new StreamableHTTPClientTransport(new URL(entry.url)) : new StdioClientTransport(entry),
  );
}
await makeCalls(clients);
