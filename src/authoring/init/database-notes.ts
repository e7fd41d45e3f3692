import type { Config } from "../../suite/config/config.ts";
import { expandSetVariables } from "../../suite/config/variables.ts";
import { needsSandbox } from "../../suite/sandbox/sandbox-plan.ts";
import { wordsOf } from "./into-sandbox.ts";

const POSTGRES = `Write "\${sandbox_id}" for the database's name in its URL, and add to reprise.yaml:
  sandbox:
    setup: [createdb, --template, YOUR_DATABASE, "\${sandbox_id}"]
    teardown: [dropdb, --if-exists, "\${sandbox_id}"]
    state: { db: { postgres: "postgresql://localhost/\${sandbox_id}" } }`;

const OTHER = `Write "\${sandbox_id}" for the database's name, and add to reprise.yaml:
  sandbox:
    setup: [./create-database.sh, "\${sandbox_id}"]
    teardown: [./drop-database.sh, "\${sandbox_id}"]
    state: { db: { command: [./dump-as-json.sh, "\${sandbox_id}"] } }`;

/** How to give a sandbox to each server whose command or environment names a database. */
export function databaseNotes({ servers, sandbox }: Config): string[] {
  return Object.entries(servers).flatMap(([name, server]) => {
    if (needsSandbox(server) || sandbox?.servers?.includes(name)) return [];
    const words = [...wordsOf(server).map(expandSetVariables), ...wordsOf(server), ...Object.keys(server.env ?? {})];
    const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
    const lead = `Server "${name}" seems to use a database, which nothing resets yet.`;
    if (has(/\.(?:db|sqlite3?|duckdb)(?:$|\?)/i))
      return `${lead} Give init the folder that holds its file, with --copy DIR, and each attempt gets a copy.`;
    const recipe = has(/postgres|^PG[A-Z]+$/i)
      ? POSTGRES
      : has(/mysql|mariadb|mongo|sqlserver|DATABASE_UR|\bdsn\b/i) && OTHER;
    return recipe ? `${lead} ${recipe}\n    local: ${JSON.stringify([...(sandbox?.local ?? []), name])}` : [];
  });
}
