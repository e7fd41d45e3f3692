// The published servers speak only the earlier era, so this one, on the official 2.x SDK, speaks both.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

let total = 0;

serveStdio(() => {
  const server = new McpServer({ name: "tally", version: "1.0.0" });
  const reply = () => ({ content: [{ type: "text", text: `The tally is ${total}` }] });
  server.registerTool("get_tally", { inputSchema: z.object({}), annotations: { readOnlyHint: true } }, reply);
  server.registerTool("add_to_tally", { inputSchema: z.object({ amount: z.number() }) }, ({ amount }) => {
    total += amount;
    return reply();
  });
  return server;
});
