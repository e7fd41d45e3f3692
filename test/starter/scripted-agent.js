// Scripted agents for the starter suite in replay, each with one flaw. No model is involved: they follow routes.js.
//   reprise run starter --agent "node test/starter/scripted-agent.js hasty" --out DIR
import { createHash } from "node:crypto";
import { ROUTES } from "./routes.js";

const { REPRISE_MCP_URL: url, REPRISE_TASK_ID: taskId, REPRISE_ATTEMPT: attempt } = process.env;

const FLAWS = {
  /** Stops after two calls and claims to be done. It fails the same tasks every time. */
  hasty({ reference }) {
    return reference.calls.length <= 2 ? reference : { calls: reference.calls.slice(0, 2), answer: "All done." };
  },
  /** Takes a task's wrong turn on about one attempt in three, so pass^k falls well below pass@k. */
  careless({ reference, slip }) {
    const [draw] = createHash("sha256").update(`${taskId} ${attempt}`).digest();
    return slip && draw % 3 === 0 ? slip : reference;
  },
};

const flaw = FLAWS[process.argv[2]];
if (!flaw || !url || !ROUTES[taskId]) {
  console.error(`Give one of ${Object.keys(FLAWS).join(", ")}, and start it with "reprise run starter --agent".`);
  process.exit(2);
}

// Plain requests, since loading an SDK would take longer than all the rest of an attempt.
const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
let nextId = 0;

async function send(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message }).replaceAll("${workdir}", "/sandbox");
  const response = await fetch(url, { method: "POST", headers, body });
  const text = await response.text();
  if (!response.ok) throw new Error(`${message.method}: HTTP ${response.status} ${text}`);
  if (response.headers.has("mcp-session-id")) headers["mcp-session-id"] = response.headers.get("mcp-session-id");
}

const request = (method, params) => send({ id: nextId++, method, params });
const { calls, answer } = flaw(ROUTES[taskId]);
const clientInfo = { name: `scripted-${process.argv[2]}`, version: "1.0.0" };

await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
await send({ method: "notifications/initialized" });
await request("tools/list", {});
for (const { server, tool, args } of calls)
  await request("tools/call", { name: `${server}__${tool}`, arguments: args });
console.log(answer);
