// `server` is the least stdio server that a gateway accepts. `relay` is the least that node:http can do in front of it.
import { spawn } from "node:child_process";
import { createServer } from "node:http";

function onLines(stream, accept) {
  let rest = "";
  stream.setEncoding("utf8").on("data", (chunk) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) accept(line);
  });
}

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "bare", version: "1" },
  }),
  "tools/call": ({ arguments: { text } }) => ({ content: [{ type: "text", text }] }),
};

if (process.argv[2] === "server") {
  onLines(process.stdin, (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = RESULTS[method]?.(params) ?? {};
    if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
  });
} else {
  const child = spawn(process.execPath, [process.argv[1], "server"]);
  const waiting = [];
  onLines(child.stdout, (line) => waiting.shift().end(line));
  createServer((request, response) => {
    request.once("data", (body) => {
      child.stdin.write(`${body.toString().trimEnd()}\n`);
      if (body.includes('"id"')) waiting.push(response.setHeader("mcp-session-id", "one"));
      else response.writeHead(202).end();
    });
  }).listen();
}
