// The least that a Node program can do in each role: `respond` answers every line, and `relay CMD...` pipes to a child.
import { spawn } from "node:child_process";

const [role, command, ...args] = process.argv.slice(2);

if (role === "relay") {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  process.stdin.pipe(child.stdin);
  child.stdout.pipe(process.stdout);
} else {
  let rest = "";
  process.stdin.setEncoding("utf8").on("data", (chunk) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      const { id, params } = JSON.parse(line);
      const result = { content: [{ type: "text", text: params.arguments.text }] };
      process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
    }
  });
}
