import { createHash } from "node:crypto";
import { canonicalJson, type JsonObject } from "../../base/json/json.ts";
import { type Comparison, type Side, stepOf } from "./comparison.ts";

export const MAX_ROWS_LISTED = 10_000;

export interface RowLayout {
  /** The columns of the primary key. */
  key: readonly string[];
  /** The columns that the database can fill by itself. */
  made: string[];
}

/**
 * The rows of one table that may differ. Equal ones cancel out. Past a limit only a count and a digest are kept, which
 * are the same for any two takes that made the same change, so that memory stays flat however much was changed.
 */
export class RowTally {
  readonly #into: Comparison;
  readonly #table: string;
  /** By their text. The count is above 0 for a row that came, and below for one that went. */
  #rows: Map<string, { row: JsonObject; count: number }> | undefined = new Map();
  #digest = 0n;

  /** `table` is the start of its rows' targets. */
  constructor(into: Comparison, table: string) {
    this.#into = into;
    this.#table = table;
  }

  add(side: Side, row: JsonObject): void {
    const text = canonicalJson(this.#into.ignored.withoutFields(`${this.#table}/~`, row));
    const sign = side === "after" ? 1 : -1;
    this.#digest += BigInt(sign) * createHash("sha256").update(text).digest().readBigUInt64BE();
    if (!this.#rows) return;
    const count = (this.#rows.get(text)?.count ?? 0) + sign;
    if (count === 0) this.#rows.delete(text);
    else this.#rows.set(text, { row, count });
    if (this.#rows.size > 2 * MAX_ROWS_LISTED) this.#rows = undefined;
  }

  /** `sizes` gives how many rows the table has on each side. */
  finish(layouts: Record<Side, RowLayout | undefined>, sizes: () => Record<Side, number>): void {
    const rows = [...(this.#rows?.values() ?? [])];
    const total = (sign: number): number => rows.reduce((sum, { count }) => sum + Math.max(0, sign * count), 0);
    if (!this.#rows || Math.max(total(1), total(-1)) > MAX_ROWS_LISTED) {
      if (this.#digest === 0n) return;
      const { before, after } = sizes();
      this.#into.set("before", `${this.#table}/*`, { rows: before });
      this.#into.set("after", `${this.#table}/*`, {
        rows: after,
        digest: BigInt.asUintN(64, this.#digest).toString(16),
      });
      return;
    }
    for (const { row, count } of rows) {
      const side = count > 0 ? "after" : "before";
      const { key = [], made } = layouts[side] ?? {};
      const name = key.length > 0 ? key.map((column) => stepOf(row[column])).join(",") : undefined;
      for (let copy = 0; copy < Math.abs(count); copy++) this.#into.add(side, this.#table, name, row, made);
    }
  }
}
