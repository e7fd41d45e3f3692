// Each program in this folder is an ordinary user of one client library, and knows nothing of Reprise.
// Usage: node PROGRAM CONFIG PROMPT, with OPENAI_BASE_URL and OPENAI_API_KEY for those that need a model.
import { readFileSync } from "node:fs";

export const servers = Object.entries(JSON.parse(readFileSync(process.argv[2], "utf8")).mcpServers);
export const prompt = process.argv[3];
export const model = { baseURL: process.env.OPENAI_BASE_URL, apiKey: process.env.OPENAI_API_KEY };

/** For the bare clients, which have no model: the prompt is the list of calls. Prints each result's text. */
export async function makeCalls(clients) {
  for (const client of Object.values(clients)) await client.listTools();
  const texts = [];
  for (const { server, ...call } of JSON.parse(prompt))
    texts.push((await clients[server].callTool(call)).content[0].text);
  console.log(JSON.stringify(texts));
  await Promise.all(Object.values(clients).map((client) => client.close()));
}
