import { join } from "node:path";
import { expect, test } from "vitest";
import { readCassette } from "../../src/cassette/cassette-reader.ts";
import { leadsInAnswer } from "../../src/live/leads.ts";
import { ToolShape } from "../../src/live/tool-shape.ts";
import { widen } from "../../src/live/widen.ts";
import { askOf } from "../../src/mcp/wire/key.ts";
import { Call } from "../../src/replay/call.ts";
import { makeSuite, recordTake, writeFiles } from "../support/live-suite.ts";
import { FILESYSTEM_SERVER, scratch } from "../support/paths.ts";

const callOf = (name, args) => new Call(askOf("s", "tools/call", { name, arguments: args }), undefined, {});
const said = (value) => ({
  content: [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) }],
});
const shape = (name, properties, required, known = []) =>
  new ToolShape("s", { name, inputSchema: { properties, required } }, known);
const [text, integer] = [{ type: "string" }, { type: "integer" }];

test("a revealed number is joined with the arguments of the call that revealed it", () => {
  const leads = leadsInAnswer(callOf("list_issues", {}), said({ issues: [{ number: 7 }], next_cursor: "c2" }));
  const getIssue = shape("get_issue", { repo: text, issue_number: integer }, ["repo", "issue_number"]);
  const context = new Map([["repo", "shop"]]);
  expect(leads.flatMap((lead) => getIssue.aimedAt(lead, context, false) ?? [])).toEqual([
    { repo: "shop", issue_number: 7 },
  ]);
  expect(shape("list_issues", { cursor: text }, []).nextPage({ repo: "shop" }, leads)).toEqual({
    repo: "shop",
    cursor: "c2",
  });
});

test("a name is never taken for SQL", () => {
  const [lead] = leadsInAnswer(callOf("list_tables", {}), said([{ name: "orders" }]));
  expect(shape("describe_table", { table: text }, ["table"]).aimedAt(lead, new Map(), true)).toEqual({
    table: "orders",
  });
  expect(shape("read_query", { query: text }, ["query"]).aimedAt(lead, new Map(), true)).toBeUndefined();
});

test("the repository that every call named stays, and one path fills one argument", () => {
  const known = [callOf("git_status", { path: "repo" })];
  const aim = (required) =>
    shape("git", { path: text, filePath: text }, required, known).aimedAt(new Map([["path", "a"]]), new Map(), true);
  expect([aim([]), aim(["filePath"])]).toEqual([{ path: "a" }, { path: "repo", filePath: "a" }]);
});

test("in a user's own folder it follows listings, but no hidden file and no path that a file mentions", async () => {
  const [folder, other] = [scratch(), scratch()];
  writeFiles(folder, { "a.txt": "../up.txt\n/etc/hostname", "sub/b.txt": "found", ".env": "private" });
  writeFiles(other, { "c.txt": "offered" });
  const suite = await makeSuite({
    servers: { fs: { command: process.execPath, args: [FILESYSTEM_SERVER, folder, other] } },
  });
  await recordTake(suite, [["fs.read_text_file", { path: join(folder, "a.txt") }]]);
  await widen({ ...suite, rate: 10_000 });
  const read = readCassette(suite.cassette, (cassette) =>
    [...cassette.takes()].flatMap((take) =>
      [...cassette.exchanges(take)].flatMap((exchange) => exchange.arguments.path ?? []),
    ),
  );
  expect(read).toEqual(expect.arrayContaining([join(folder, "sub/b.txt"), join(other, "c.txt")]));
  expect(read.filter((path) => /\.env|up\.txt|hostname/.test(path))).toEqual([]);
});
