import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs } from "ai";
import { model, prompt, servers } from "./setting.js";

const clients = [];
const tools = {};
for (const [, entry] of servers) {
  const client = await createMCPClient({ transport: entry.url ? entry : new Experimental_StdioMCPTransport(entry) });
  clients.push(client);
  Object.assign(tools, await client.tools());
}
const provider = createOpenAICompatible({ name: "scripted", ...model });
const { text } = await generateText({ model: provider("scripted"), tools, prompt, stopWhen: stepCountIs(20) });
console.log(text);
await Promise.all(clients.map((client) => client.close()));
