import type { Database } from "better-sqlite3";
import type { JsonObject } from "../../base/json/json.ts";
import { present } from "./comparison.ts";
import type { RowLayout } from "./row-tally.ts";

export interface SqliteTable extends RowLayout {
  /** What the table means, whatever the spelling of the SQL that made it. */
  schema: JsonObject;
  /** Each column's default, as SQL. Empty for a view. */
  columns: Map<string, string | null>;
  /** What finds a row quickly: the rowid under a name that no column has taken, or else the key. */
  locator: readonly string[];
}

const TOKEN = /--.*|\/\*[\s\S]*?\*\/|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|[\p{L}\p{N}_.$]+|\S/gu;
/** SQLite's own rules for a column's affinity, in its order: https://sqlite.org/datatype3.html#affname */
const AFFINITIES = {
  integer: /INT/i,
  text: /CHAR|CLOB|TEXT/i,
  blob: /BLOB|^$/i,
  real: /REAL|FLOA|DOUB/i,
  numeric: /./,
};

/** The tables and views of one attached database, by name. Those that a virtual table keeps for itself are left out. */
export function sqliteTables(db: Database, side: string): Map<string, SqliteTable> {
  const listed = db
    .prepare<[string], { name: string; type: string; wr: number; sql: string }>(
      `SELECT name, list.type, wr, sql FROM pragma_table_list AS list JOIN "${side}".sqlite_schema USING (name)
       WHERE schema = ? AND list.type != 'shadow' AND sqlite_schema.type != 'trigger' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'`,
    )
    .all(side);
  const pragma = <Row>(name: string, of: string): Row[] =>
    db.prepare<[string, string], Row>(`SELECT * FROM pragma_${name}(?, ?)`).all(of, side);
  const attached = db.prepare<[string, string], { name: string; sql: string }>(
    `SELECT name, sql FROM "${side}".sqlite_schema WHERE tbl_name = ? AND type = ? AND sql NOT NULL`,
  );
  const modules = new Set(db.prepare("SELECT name FROM pragma_module_list").pluck().all());

  return new Map(
    listed.map(({ name, type, wr, sql }): [string, SqliteTable] => {
      const tokens = tokensOf(sql);
      const triggers = Object.fromEntries(attached.all(name, "trigger").map((one) => [one.name, plainSql(one.sql)]));
      const opaque = type === "view" || (type === "virtual" && !modules.has(tokens[tokens.indexOf("using") + 1]));
      if (opaque)
        return [
          name,
          { schema: present({ [type]: plainSql(sql), triggers }), columns: new Map(), key: [], made: [], locator: [] },
        ];

      type Column = { name: string; type: string; notnull: number; dflt_value: string | null; pk: number };
      const columns = pragma<Column>("table_info", name);
      const key = columns
        .filter(({ pk }) => pk)
        .sort((a, b) => a.pk - b.pk)
        .map((column) => column.name);
      const isRowid = (column: Column): boolean =>
        !wr && key.length === 1 && column.pk === 1 && /^integer$/i.test(column.type);
      const described = columns.map((column) => [
        column.name,
        present({
          type: Object.entries(AFFINITIES).find(([, test]) => test.test(column.type))?.[0],
          not_null: (column.notnull === 1 && !isRowid(column)) || undefined,
          default:
            column.dflt_value === null || /^null$/i.test(column.dflt_value) ? undefined : plainSql(column.dflt_value),
        }),
      ]);
      const unique = pragma<{ name: string; origin: string }>("index_list", name)
        .filter(({ origin }) => origin === "u")
        .map((index) =>
          pragma<{ name: string }>("index_info", index.name)
            .map((column) => column.name)
            .join(", "),
        );
      const references = pragma<Record<string, string | null>>("foreign_key_list", name).map(
        ({ from, table, to, on_delete, on_update }) =>
          `${from} -> ${table}${to ? `.${to}` : ""}, on delete ${on_delete}, on update ${on_update}`.toLowerCase(),
      );
      const schema = present({
        columns: Object.fromEntries(described),
        key,
        unique: unique.sort(),
        references: references.sort(),
        checks: clausesAfter(tokens, "check").sort(),
        generated: clausesAfter(tokens, "as").sort(),
        indexes: Object.fromEntries(attached.all(name, "index").map((one) => [one.name, plainSql(one.sql)])),
        triggers,
      });
      const made = columns.filter((column) => isRowid(column) || /^current_|^\w+\s*\(/i.test(column.dflt_value ?? ""));
      const rowid = ["rowid", "_rowid_", "oid"].filter(
        (alias) => !columns.some((column) => column.name.toLowerCase() === alias),
      );
      return [
        name,
        {
          schema,
          key,
          made: made.map((column) => column.name),
          columns: new Map(columns.map((column) => [column.name, column.dflt_value])),
          locator: wr ? key : rowid.slice(0, 1),
        },
      ];
    }),
  );
}

/** Without comments, case, or the quotes around names. */
function tokensOf(sql: string): string[] {
  const tokens = (sql.match(TOKEN) ?? []).filter((token) => !/^(?:--|\/\*)/.test(token));
  return tokens.map((token) => (token.startsWith("'") ? token : token.replace(/^["`[]|["`\]]$/g, "").toLowerCase()));
}

function plainSql(sql: string): string {
  return tokensOf(sql)
    .join(" ")
    .replace(/ asc(?= [,)])/g, "");
}

/** What stands in the brackets after each use of a keyword. No pragma tells a table's checks. */
function clausesAfter(tokens: readonly string[], keyword: string): string[] {
  return tokens.flatMap((token, at) => {
    if (token !== keyword || tokens[at + 1] !== "(") return [];
    let end = at + 2;
    for (let depth = 1; depth > 0 && end < tokens.length; end++)
      depth += Number(tokens[end] === "(") - Number(tokens[end] === ")");
    return tokens.slice(at + 2, end - 1).join(" ");
  });
}
