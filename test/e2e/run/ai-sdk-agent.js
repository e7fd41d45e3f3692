// An ordinary Vercel AI SDK agent, which knows nothing of Reprise. Usage: ai-sdk-agent.js MCP_URL PROMPT
import { createMCPClient } from "@ai-sdk/mcp";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs } from "ai";

const [url, prompt] = process.argv.slice(2);
const provider = createOpenAICompatible({
  name: "local",
  baseURL: process.env.MODEL_URL,
  apiKey: process.env.MODEL_KEY,
});
const client = await createMCPClient({ transport: { type: "http", url } });
const { text } = await generateText({
  model: provider("scripted"),
  tools: await client.tools(),
  prompt,
  stopWhen: stepCountIs(12),
});
await client.close();
console.log(text);
