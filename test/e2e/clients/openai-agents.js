import { Agent, MCPServerStdio, MCPServerStreamableHttp, run, setOpenAIAPI, setTracingDisabled } from "@openai/agents";
import { prompt, servers } from "./setting.js";

setTracingDisabled(true);
setOpenAIAPI("chat_completions");
const mcpServers = servers.map(([name, entry]) => {
  const options = { name, ...entry, clientSessionTimeoutSeconds: 120 };
  return entry.url ? new MCPServerStreamableHttp(options) : new MCPServerStdio(options);
});
for (const server of mcpServers) await server.connect();
const { finalOutput } = await run(new Agent({ name: "agent", model: "scripted", mcpServers }), prompt, {
  maxTurns: 20,
});
console.log(finalOutput);
await Promise.all(mcpServers.map((server) => server.close()));
