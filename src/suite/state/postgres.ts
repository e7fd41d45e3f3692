/**
 * A PostgreSQL database is saved to files before the agent starts, in blocks of pages. Afterwards a block is read again only
 * if it holds another number of rows, or one that a later transaction wrote.
 */

import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { asArray, asObject, type JsonObject, jsonEquals, parseJson } from "../../base/json/json.ts";
import { codeOf, messageOf, RepriseError } from "../../base/reprise-error.ts";
import { type Comparison, pastLimit, SIDES, stepOf, unreadable } from "./comparison.ts";
import type { Ignored } from "./ignored.ts";
import { type PostgresTable, postgresTables } from "./postgres-schema.ts";
import { RowTally } from "./row-tally.ts";

export const MAX_POSTGRES_ROWS = 5_000_000;
const BLOCK_PAGES = 16;
/** No row holds this by chance. */
const SEPARATOR = `<${randomBytes(6).toString("hex")}>`;
const COUNT = "count(*)::int AS count";
/** Every transaction that this reading cannot see has this id or a later one. */
const HORIZON = "SELECT txid_snapshot_xmin(txid_current_snapshot()) % 4294967296 AS id";
/** PostgreSQL writes a row as text in half the time that it takes for JSON, so only those that differ become JSON. */
const ROWS = `string_agg((t.*)::text, '${SEPARATOR}') AS rows`;
const BEGIN = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL lock_timeout = '20s'; SET LOCAL timezone = 'UTC';
  SET LOCAL row_security = off; SET LOCAL jit = off`;

interface Block {
  count: number;
  /** A later transaction wrote one of its rows. */
  written?: boolean | null;
  rows?: string | null;
}

/** Resolves to the function that compares the database with what it is now. */
export async function watchPostgres(
  name: string,
  url: string,
  ignored: Ignored,
  scratch: string,
): Promise<(into: Comparison) => Promise<void>> {
  const folder = mkdtempSync(join(scratch, "postgres-"));
  const pathOf = (table: string): string => `${name}/${stepOf(table)}`;
  const saved = new Map<string, (Block & { file: string })[]>();
  const blocksIn = (table: string, { sql, pages }: Partial<PostgresTable> = {}): number =>
    sql && pages && !ignored.hasTarget(`row:${pathOf(table)}/~`) ? Math.ceil(pages / BLOCK_PAGES) : 0;

  let written = "";
  const before = await reading(name, url, async (client) => {
    const horizon = Number((await client.query<{ id: string }>(HORIZON)).rows[0]?.id);
    written = `min(age(xmin)) <= age('${horizon}'::xid) AS written`;
    const tables = await postgresTables(client);
    let total = 0;
    for (const [table, found] of tables) {
      const blocks: (Block & { file: string })[] = [];
      saved.set(table, blocks);
      while (blocks.length < blocksIn(table, found)) {
        const { rows, ...block } = await readBlock(client, found, blocks.length, `${COUNT}, ${ROWS}`);
        const file = join(folder, `${saved.size}-${blocks.length}`);
        writeFileSync(file, rows ?? "");
        blocks.push({ ...block, file });
        total += block.count;
        if (total > MAX_POSTGRES_ROWS) throw pastLimit(`The source "${name}" has more than ${MAX_POSTGRES_ROWS} rows`);
      }
    }
    return tables;
  });

  return (into) =>
    reading(name, url, async (client) => {
      const after = await postgresTables(client);
      for (const table of new Set([...before.keys(), ...after.keys()])) {
        const versions = { before: before.get(table), after: after.get(table) };
        for (const side of SIDES) if (versions[side]) into.set(side, `table:${pathOf(table)}`, versions[side].schema);
        const [old, now] = [saved.get(table) ?? [], versions.after];
        const sameColumns = jsonEquals(versions.before?.schema.columns, now?.schema.columns);
        const tally = new RowTally(into, `row:${pathOf(table)}`);
        const sizes = { before: 0, after: 0 };
        for (let index = 0; index < Math.max(old.length, blocksIn(table, now)); index++) {
          const was = old[index];
          const is =
            now && index < blocksIn(table, now)
              ? await readBlock(client, now, index, `${COUNT}, ${written}`)
              : undefined;
          sizes.before += was?.count ?? 0;
          sizes.after += is?.count ?? 0;
          if (sameColumns && versions.before?.file === now?.file && was?.count === is?.count && !is?.written) continue;
          const fresh = linesOf(now && is && (await readBlock(client, now, index, ROWS)).rows);
          const earlier = linesOf(was && readFileSync(was.file, "utf8"));
          // Under other columns, the same text is another row.
          const gone = sameColumns ? withoutCommon(earlier, fresh) : earlier;
          for (const row of await asJson(client, versions.before, gone)) tally.add("before", inColumnsOf(now, row));
          for (const row of await asJson(client, now, fresh)) tally.add("after", row);
        }
        tally.finish(versions, () => sizes);
      }
    });
}

function linesOf(rows: string | null | undefined): string[] {
  return rows ? rows.split(SEPARATOR) : [];
}

/** Takes the lines that both lists hold out of `fresh`, and returns the rest of `old`. */
function withoutCommon(old: readonly string[], fresh: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of old) counts.set(line, (counts.get(line) ?? 0) + 1);
  for (const line of fresh.splice(0)) {
    const count = counts.get(line);
    if (count) counts.set(line, count - 1);
    else fresh.push(line);
  }
  return [...counts].flatMap(([line, count]) => Array<string>(count).fill(line));
}

/** Rows of a table that may since have been altered or dropped, from https://postgresql.org/docs/current/rowtypes.html */
async function asJson(
  client: pg.Client,
  table: PostgresTable | undefined,
  lines: readonly string[],
): Promise<JsonObject[]> {
  if (!table || lines.length === 0) return [];
  const fields = lines.map((line) =>
    Array.from(
      line.slice(0, -1).matchAll(/[(,](?:"([^"]*(?:""[^"]*)*)"|([^,]*))/g),
      ([, quoted, plain]) => quoted?.replace(/(["\\])\1/g, "$1") ?? (plain || null),
    ),
  );
  const columns = table.types.map(
    ([name, type], index) => `(fields ->> ${index})::${type} AS ${client.escapeIdentifier(name)}`,
  );
  const sql = `SELECT json_agg(r.*)::text AS json FROM (SELECT ${columns.join(", ")} FROM jsonb_array_elements($1) AS fields) r`;
  const { rows } = await client.query<{ json: string }>(sql, [JSON.stringify(fields)]);
  return asArray(parseJson(rows[0]?.json ?? "[]")).map(asObject);
}

/** A column that was added or dropped changes the table, and no row by itself. */
function inColumnsOf(table: PostgresTable | undefined, row: JsonObject): JsonObject {
  if (!table?.sql) return row;
  return Object.fromEntries(
    Object.entries(table.fillers).map(([column, filler]) => [
      column,
      Object.hasOwn(row, column) ? row[column] : filler,
    ]),
  );
}

async function readBlock(client: pg.Client, { sql }: PostgresTable, index: number, what: string): Promise<Block> {
  const range = `ctid >= '(${index * BLOCK_PAGES},0)' AND ctid < '(${(index + 1) * BLOCK_PAGES},0)'`;
  return (await client.query<Block>(`SELECT ${what} FROM ONLY ${sql} t WHERE ${range}`)).rows[0] as Block;
}

/** No connection stays open while the agent works, where it could hold up a statement or the teardown. */
async function reading<Result>(
  name: string,
  url: string,
  read: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  let client: pg.Client | undefined;
  try {
    // `psql` asks the system for the user's name, where `pg` only reads a variable.
    pg.defaults.user ??= userInfo().username;
    client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 20_000 }).on("error", () => {});
    await client.connect();
    await client.query(BEGIN);
    return await read(client);
  } catch (error) {
    throw error instanceof RepriseError ? error : unreadable(`"${name}"`, messageOf(error) || codeOf(error));
  } finally {
    await client?.end();
  }
}
