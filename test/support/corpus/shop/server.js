// A small MCP server on a real SQLite file. Usage: server.js FILE
// Like the published SQLite servers, it gives no hints. It opens the file for each call, so the file may be replaced.
import { createInterface } from "node:readline";
import Database from "better-sqlite3";

const text = { type: "string" };
const map = { type: "object" };
const pairs = (fields, joint) =>
  Object.keys(fields)
    .map((name) => `"${name}" = ?`)
    .join(joint);

const tools = {
  list_tables: { takes: {}, run: (db) => db.prepare("SELECT name, sql FROM sqlite_master WHERE type = 'table'").all() },
  read_query: { takes: { sql: text }, run: (db, { sql }) => db.prepare(sql).all() },
  execute: {
    takes: { sql: text },
    run(db, { sql }) {
      const statement = db.prepare(sql);
      return statement.reader ? statement.all() : statement.run();
    },
  },
  update: {
    takes: { table: text, set: map, where: map },
    run: (db, { table, set, where }) =>
      db
        .prepare(`UPDATE "${table}" SET ${pairs(set, ", ")} WHERE ${pairs(where, " AND ")}`)
        .run(...Object.values(set), ...Object.values(where)),
  },
};

function call({ name, arguments: args = {} }) {
  const db = new Database(process.argv[2]);
  try {
    db.pragma("synchronous = OFF");
    return { content: [{ type: "text", text: JSON.stringify(tools[name].run(db, args)) }] };
  } catch (error) {
    return { content: [{ type: "text", text: error.message }], isError: true };
  } finally {
    db.close();
  }
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "shop", version: "1" },
  }),
  "tools/list": () => ({
    tools: Object.entries(tools).map(([name, { takes }]) => ({
      name,
      inputSchema: { type: "object", properties: takes, required: Object.keys(takes) },
    })),
  }),
  "tools/call": call,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
}
