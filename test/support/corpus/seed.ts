/** A corpus's world on disk, the real servers that work on it, and its state as read without Reprise. */
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { FILESYSTEM_SERVER, MEMORY_SERVER, ROOT } from "../paths.ts";
import { gitEnv, seedRepository } from "./repository.ts";

const GIT_SERVER = join(ROOT, "test/e2e/node_modules/@cyanheads/git-mcp-server/dist/index.js");
const SQL_SERVER = join(ROOT, "test/support/corpus/shop/server.js");
const [GRAPH, DATABASE] = ["memory.jsonl", "shop.db"];

/** `home` is an empty folder, for what the git server writes about itself. */
export function serversOf({ entities, repository, database }, workdir: string, home: string) {
  const node = (args, env = {}) => ({ command: process.execPath, args, cwd: home, env });
  const git = { GIT_BASE_DIR: workdir, GIT_SIGN_COMMITS: "false", LOGS_DIR: home, MCP_LOG_LEVEL: "error" };
  return {
    fs: node([FILESYSTEM_SERVER, workdir]),
    ...(entities && { memory: node([MEMORY_SERVER], { MEMORY_FILE_PATH: `${workdir}/${GRAPH}` }) }),
    ...(repository && { git: node([GIT_SERVER], { ...gitEnv(home), ...git, MCP_TRANSPORT_TYPE: "stdio" }) }),
    ...(database && { db: node([SQL_SERVER, `${workdir}/${DATABASE}`]) }),
  };
}

export function seedWorld({ files, entities, relations, repository, database }, folder: string, home: string) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  if (repository) seedRepository(join(folder, repository.folder), home, repository);
  if (database) new Database(join(folder, DATABASE)).exec(database).close();
  if (!entities) return;
  const items = [
    ...entities.map((item) => ({ type: "entity", ...item })),
    ...relations.map((item) => ({ type: "relation", ...item })),
  ];
  writeFileSync(join(folder, GRAPH), items.map((item) => JSON.stringify(item)).join("\n"));
}

/** Each file's text, each entity's notes and relations, and each table and row, by name. */
export function stateOf(folder: string) {
  const found = new Map<string, string>();
  for (const name of readdirSync(folder, { recursive: true }) as string[]) {
    if (name.includes(".git") || [GRAPH, DATABASE].includes(name)) continue;
    if (statSync(join(folder, name)).isFile()) found.set(name, readFileSync(join(folder, name), "utf8"));
  }
  const graph = existsSync(join(folder, GRAPH)) ? readFileSync(join(folder, GRAPH), "utf8") : "";
  for (const line of graph.split("\n").filter(Boolean)) {
    const { type, name, observations, from, to, relationType } = JSON.parse(line);
    if (type === "entity") found.set(name, `entity; ${observations.join("; ")}`);
    else found.set(from, `${found.get(from) ?? ""}; ${relationType} ${to}`);
  }
  return new Map([...found, ...(existsSync(join(folder, DATABASE)) ? tablesOf(join(folder, DATABASE)) : [])]);
}

/** A row leaves out its nulls, so that a new column changes only its table. */
function tablesOf(path: string) {
  const db = new Database(path, { readonly: true });
  const names = db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").pluck().all();
  const entries = names.flatMap((name) => {
    const select = db.prepare(`SELECT * FROM ${name}`);
    const rows = select.all();
    const text = (row) => JSON.stringify(row, (_name, value) => value ?? undefined);
    return [
      [name, `${rows.length} rows: ${select.columns().map((column) => column.name)}`],
      ...rows.map((row) => [`${name}/${Object.values(row)[0]}`, text(row)]),
    ];
  });
  db.close();
  return entries;
}
