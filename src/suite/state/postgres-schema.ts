import type { Client } from "pg";
import { asObject, type JsonObject, parseJson } from "../../base/json/json.ts";
import type { RowLayout } from "./row-tally.ts";

export interface PostgresTable extends RowLayout {
  schema: JsonObject;
  /** Its name as SQL. Null for a view, a function or anything else that stores no rows. */
  sql: string | null;
  pages: number;
  /** It changes when the table is rewritten. */
  file: string;
  /** Each column in order, with its type as SQL. A type that a user made could be dropped, so it counts as text. */
  types: [name: string, type: string][];
  /** For each column, what it holds in the rows that are older than the column. */
  fillers: JsonObject;
}

const own = (oid: string): string => `nspname !~ '^pg_|^information_schema$'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = ${oid} AND deptype = 'e')`;
const PREFIX = "CASE nspname WHEN 'public' THEN '' ELSE nspname || '.' END";
const COLUMNS =
  "pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped";

/** PostgreSQL writes each definition anew from its meaning, so the spelling of the SQL that made it is gone. */
const CATALOG = `
  SELECT ${PREFIX} || relname AS name,
    CASE WHEN relkind = 'r' OR (relkind = 'm' AND relispopulated) THEN format('%I.%I', nspname, relname) END AS sql,
    (pg_relation_size(c.oid) / current_setting('block_size')::int)::int AS pages,
    relfilenode::text AS file,
    to_json(ARRAY(SELECT attname FROM pg_index, unnest(indkey) WITH ORDINALITY AS k(number, place), pg_attribute
      WHERE indrelid = c.oid AND indisprimary AND (attrelid, attnum) = (c.oid, number) ORDER BY place)) AS key,
    to_json(ARRAY(SELECT attname FROM ${COLUMNS}
      AND (attidentity != '' OR (attgenerated = '' AND pg_get_expr(adbin, adrelid) ~ '^\\(*(\\w+\\(|CURRENT_|LOCALTIME)')))) AS made,
    to_json(ARRAY(SELECT json_build_array(attname, CASE WHEN atttypid < 16384 THEN format_type(atttypid, atttypmod) ELSE 'text' END)
      FROM ${COLUMNS} ORDER BY attnum)) AS types,
    (SELECT json_object_agg(attname, to_json(attmissingval) -> 0) FROM ${COLUMNS})::text AS fillers,
    json_strip_nulls(json_build_object(
      'columns', (SELECT json_object_agg(attname, json_build_object('type', format_type(atttypid, atttypmod),
        'not_null', nullif(attnotnull, false), 'default', pg_get_expr(adbin, adrelid), 'identity', nullif(attidentity::text, ''))) FROM ${COLUMNS}),
      'view', CASE WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid) END,
      'constraints', (SELECT json_agg(pg_get_constraintdef(oid) ORDER BY pg_get_constraintdef(oid)) FROM pg_constraint WHERE conrelid = c.oid AND contype != 'n'),
      'indexes', (SELECT json_object_agg(indexrelid::regclass, pg_get_indexdef(indexrelid)) FROM pg_index
        WHERE indrelid = c.oid AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND conrelid = c.oid)),
      'triggers', (SELECT json_object_agg(tgname, pg_get_triggerdef(oid) || CASE tgenabled WHEN 'D' THEN ' DISABLED' ELSE '' END)
        FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal),
      'row_security', nullif(relrowsecurity, false),
      'policies', (SELECT json_object_agg(policyname, json_build_object('command', cmd, 'roles', roles, 'using', qual, 'check', with_check))
        FROM pg_policies WHERE (schemaname, tablename) = (nspname, relname)),
      'grants', (SELECT json_agg(item::text ORDER BY item::text) FROM unnest(relacl) AS item WHERE NOT item = ANY (acldefault('r', relowner))),
      'comment', obj_description(c.oid, 'pg_class'))) AS schema
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND ${own("c.oid")}
  UNION ALL
  SELECT ${PREFIX} || proname || '(' || oidvectortypes(proargtypes) || ')', NULL, 0, '', '[]', '[]', '[]', NULL,
    json_build_object('function', regexp_replace(pg_get_functiondef(p.oid), '\\s+', ' ', 'g'))
  FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace WHERE prokind IN ('f', 'p') AND ${own("p.oid")}`;

/** The tables, views and functions of a database, by name. Those of `public` have no prefix. */
export async function postgresTables(client: Client): Promise<Map<string, PostgresTable>> {
  const { rows } = await client.query<Omit<PostgresTable, "fillers"> & { name: string; fillers: string | null }>(
    CATALOG,
  );
  return new Map(
    rows.map(({ name, fillers, ...table }) => [name, { ...table, fillers: asObject(parseJson(fillers ?? "{}")) }]),
  );
}
