import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { readTable } from "../../../src/base/table/read-table.ts";
import { streamJsonRows } from "../../../src/base/table/stream-json-rows.ts";
import { writeFiles } from "../../suite/pack/packing.ts";
import { scratch } from "../../support/paths.ts";

const COLUMNS = { required: [["task_id", "task"], ["note"]] };
const saved = (content) => join(writeFiles(scratch(), { table: content }), "table");
const read = (content) => readTable(saved(content), COLUMNS);
const CLEAN = 'task_id,note\na,"café’s, ""two""\nlines"\nb,x;y\n';
const CELLS = [
  { task_id: "a", note: 'café’s, "two"\nlines' },
  { task_id: "b", note: "x;y" },
];
const columnData = ["task_id", "note"].map((name) => ({
  name: name.toUpperCase(),
  data: CELLS.map((row) => row[name]),
}));

test.each(
  Object.entries({
    clean: CLEAN,
    "BOM and CRLF": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
    "UTF-16": Buffer.from(`\ufeff${CLEAN}`, "utf16le"),
    "Windows-1252": Buffer.from(CLEAN.replace("’", "\x92"), "latin1"),
    "semicolons, a title and blank rows":
      'sep=;\nMy "tasks;\n\nTask ID; Note ;\n;;\na;"café’s, ""two""\nlines";\n\nb;"x;y";\n',
    "tabs and another name": 'NOTE\tTask\n"café’s, ""two""\nlines"\ta\nx;y\tb',
    "a repeated header": CLEAN.replace("b,", "task_id,note\nb,"),
    "JSON Lines": CELLS.map((row) => JSON.stringify({ Task: row.task_id, NOTE: row.note })).join("\r\n\r\n"),
    "a JSON list": JSON.stringify(CELLS, null, 2),
    Parquet: Buffer.from(parquetWriteBuffer({ columnData })),
  }),
)("%s gives the same rows", async (_, content) => {
  expect(await read(content)).toMatchObject({ rows: CELLS.map((cells) => ({ cells })), problems: [] });
});

test("a bad row is reported with the line where it starts, and the others are kept", async () => {
  const csv = await read(`Title\r\n${CLEAN}\r\nc,too,many\nd,fine\ne,"never closed\nf,lost\n`);
  expect(csv.rows.map(({ line }) => line)).toEqual([3, 5, 8]);
  expect(csv.problems.map(({ line, message }) => `${line} ${message}`)).toEqual([
    expect.stringMatching(/^7 it has 3 cells/),
    expect.stringMatching(/^9 a quote .* never closed/),
  ]);
  const lines = await read('{"task":"a",\n{"task":"b","note":1}\n7\n{"task":"c"}');
  expect([lines.rows.length, lines.problems.map(({ line }) => line)]).toEqual([1, [1, 3, 4]]);
});

test.each([
  ["task_id,remark\na,b", /:1: the header .* lacks note/],
  ["task,task_id,note\n", /two columns are "task_id"/],
  ["\n", /is empty/],
  ["PK\x03\x04", /workbook/],
  ["PAR1 cut", /as Parquet/],
])("%j is refused with its cause", (content, cause) => expect(read(content)).rejects.toThrow(cause));

test("a large file is read a line at a time, with the same result", async () => {
  const path = saved('\ufeff{"a":"x\u2028y"}\r\n\r\nnot json\n{"b":9007199254740993}');
  const all = async (limit?) => {
    const rows = [];
    for await (const row of streamJsonRows(path, limit)) rows.push(row);
    return rows;
  };
  expect((await all(0)).map(({ line }) => line)).toEqual([1, 3, 4]);
  expect(await all(0)).toEqual(await all());
});
