import { once } from "node:events";
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { WebSocket } from "ws";
import { BIN } from "./paths.ts";

export const TRANSPORTS = ["stdio", "http", "sse", "ws"] as const;

function webSocketTransport(url: string) {
  let socket;
  const transport = {
    async start() {
      socket = new WebSocket(url, "mcp");
      socket.on("message", (data) => transport.onmessage(JSON.parse(data))).on("close", () => transport.onclose?.());
      await once(socket, "open");
    },
    send: async (message) => socket.send(JSON.stringify(message)),
    close: async () => socket.close(),
  };
  return transport;
}

/** The SDK 2.x client on one of the daemon's faces. It answers a server's questions by rote, and notes what it is told. */
export async function clientOn(base: string, face: string, era: string, server = "") {
  const url = `${base}/${face === "sse" ? "sse" : "mcp"}/${server}`;
  const transport = {
    stdio: () => new StdioClientTransport({ command: process.execPath, args: [BIN, "connect", url] }),
    http: () => new StreamableHTTPClientTransport(new URL(url)),
    sse: () => new SSEClientTransport(new URL(url)),
    ws: () => webSocketTransport(url.replace("http", "ws")),
  }[face]();
  const mode = { legacy: "legacy", modern: { pin: "2026-07-28" }, auto: "auto" }[era];
  const capabilities = { sampling: {}, elicitation: { form: {} }, roots: {} };
  const client = new Client(
    { name: "scripted-agent", version: "1.0.0" },
    { capabilities, versionNegotiation: { mode } },
  );
  const told: string[] = [];
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { name: "Ada", color: "red" } }));
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: "file:///project" }] }));
  client.setRequestHandler("sampling/createMessage", () => ({
    role: "assistant",
    model: "scripted",
    content: { type: "text", text: "Paris" },
  }));
  client.setNotificationHandler("notifications/message", ({ params }) => void told.push(params.data));
  client.setNotificationHandler("notifications/tools/list_changed", () => void told.push("tools changed"));
  await client.connect(transport);
  const text = async (name: string, args = {}, options = {}) =>
    (await client.callTool({ name, arguments: args }, options)).content[0].text;
  return { client, told, text };
}
