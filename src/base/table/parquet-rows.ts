import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { parquetReadObjects } from "hyparquet";
import { parseNumber } from "../json/exact-number.ts";
import { asObject, type Json } from "../json/json.ts";
import { messageOf, RepriseError } from "../reprise-error.ts";
import type { Table } from "./table.ts";

/** Snappy, the usual codec, is built in. */
const compressors = {
  GZIP: (input: Uint8Array, size: number): Uint8Array => gunzipSync(input, { maxOutputLength: size || 1 }),
  BROTLI: (input: Uint8Array, size: number): Uint8Array => brotliDecompressSync(input, { maxOutputLength: size || 1 }),
};

export async function parquetRows(file: string, bytes: Buffer): Promise<Table> {
  try {
    const rows = await parquetReadObjects({ file: new Uint8Array(bytes).buffer, compressors });
    return { rows: rows.map((row, index) => ({ line: index + 1, cells: asObject(toJson(row)) })), problems: [] };
  } catch (error) {
    const message = `Cannot read ${file} as Parquet (${messageOf(error)}). It must be whole, and compressed with Snappy, gzip, Brotli or nothing.`;
    throw new RepriseError("bad-table", message);
  }
}

function toJson(value: unknown): Json {
  if (typeof value === "bigint") return parseNumber(String(value));
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (Array.isArray(value)) return value.map(toJson);
  if (typeof value !== "object" || value === null) return (value ?? null) as Json;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, toJson(item)]));
}
