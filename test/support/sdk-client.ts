import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BIN } from "./paths.ts";

/** The official SDK's client, connected to the built command over stdio, with the tools listed. */
export async function sdkClient(args: string[], env: Record<string, string> = {}) {
  const client = new Client({ name: "scripted-agent", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, ...args], env, stderr: "ignore" }),
  );
  await client.listTools();
  return client;
}
