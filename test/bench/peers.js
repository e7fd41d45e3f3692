// The least that a Node program can do in each role: `respond` answers every line, and `relay CMD...` pipes to a child.
// With `--commit FILE` first, each also commits every answer to SQLite before it passes it on, and nothing else.
import { spawn } from "node:child_process";

const words = process.argv.slice(2);
let commit;
if (words[0] === "--commit") {
  const db = new (await import("better-sqlite3")).default(words.splice(0, 2)[1]);
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE answer (bytes BLOB)");
  const insert = db.prepare("INSERT INTO answer VALUES (?)");
  commit = (bytes) => insert.run(bytes);
}
const [role, command, ...args] = words;

if (role === "relay") {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  process.stdin.pipe(child.stdin);
  if (commit) child.stdout.on("data", commit);
  child.stdout.pipe(process.stdout);
} else {
  let rest = "";
  process.stdin.setEncoding("utf8").on("data", (chunk) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      const { id, params } = JSON.parse(line);
      const result = { content: [{ type: "text", text: params.arguments.text }] };
      const answer = `${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`;
      commit?.(answer);
      process.stdout.write(answer);
    }
  });
}
