import { once } from "node:events";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

/** A remote service with state that nothing resets, on the official SDK. */
export async function tracker() {
  const tickets = [{ id: "T-4817", order: 1001, queue: "shipping", title: "Late parcel" }];
  const reply = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
  const http = createServer(async (request, response) => {
    const server = new McpServer({ name: "tracker", version: "1" });
    server.registerTool("list_tickets", { annotations: { readOnlyHint: true } }, () => reply(tickets));
    const inputSchema = { order: z.number(), queue: z.enum(["billing", "shipping"]), title: z.string() };
    server.registerTool("create_ticket", { inputSchema, annotations: { readOnlyHint: false } }, (fields) => {
      tickets.push({ id: `T-${4817 + tickets.length}`, ...fields });
      return reply(tickets.at(-1));
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${http.address().port}/mcp`,
    tickets,
    close() {
      http.closeAllConnections();
      return new Promise((resolve) => http.close(resolve));
    },
  };
}
