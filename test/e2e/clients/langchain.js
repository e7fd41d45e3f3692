import { MCPAdapter } from "@langchain/mcp-adapters";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent } from "langchain";
import { model, prompt, servers } from "./setting.js";

const adapter = new MCPAdapter({ servers: Object.fromEntries(servers) });
const agent = createAgent({
  model: new ChatOpenAI({ model: "scripted", configuration: model }),
  tools: await adapter.listTools(),
});
const { messages } = await agent.invoke({ messages: [{ role: "user", content: prompt }] }, { recursionLimit: 50 });
console.log(messages.at(-1).content);
await adapter.close();
