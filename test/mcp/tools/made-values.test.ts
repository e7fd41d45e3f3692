import { expect, test } from "vitest";
import { isUseOf, madeValues } from "../../../src/mcp/tools/made-values.ts";

const text = (said) => ({ content: [{ type: "text", text: typeof said === "string" ? said : JSON.stringify(said) }] });
const write = (tool, args, said) => ({ tool, arguments: args, result: text(said), wrote: true });
const read = (tool, args, said) => ({ ...write(tool, args, said), wrote: false });
const found = (calls, prompt?) => madeValues(calls, prompt).map(({ call, path, value }) => `${call} ${path} ${value}`);

test("a write makes its id, URL and time, but no constant, amount or argument", () => {
  const issue = { id: "ENG-4507", url: "https://t.example/i/ENG-4507", at: "2026-01-02T03:04:05.678Z" };
  expect(found([write("create_issue", { title: "v2" }, { ...issue, title: "v2", status: "open", cost: 305 })])).toEqual(
    ["0 id ENG-4507", "0 url https://t.example/i/ENG-4507", "0 url/3 ENG-4507", "0 at 2026-01-02T03:04:05.678Z"],
  );
});

test("what the prompt or an earlier answer gave is not made, and a read makes nothing", () => {
  const calls = [
    read("list", {}, [{ id: "ENG-1", at: "2026-01-01" }]),
    write("link", {}, { a: "ENG-1", b: "ENG-2", url: "https://t.example/ENG-1", at: "2026-01-01", id: "HATHAT" }),
  ];
  expect(found(calls, "Link it to ENG-2.")).toEqual(["1 id HATHAT"]);
});

test("prose makes ids and times, but no counts", () => {
  expect(found([write("create_task", {}, "Created task 42 at 2026-01-02 03:04:05, with 3 rows and 12kb")])).toEqual([
    "0 task~0 42",
    "0 at~0 2026-01-02 03:04:05",
  ]);
  expect(found([write("git_commit", { message: "Fix 2" }, "Committed Fix 2 with hash 9fceb02")])).toEqual([
    "0 hash~0 9fceb02",
  ]);
});

test("a small id is told from an amount that equals it", () => {
  const [made] = madeValues([read("stats", {}, { open: 5 }), write("create", { priority: 5 }, { id: 5 })]);
  expect(made).toMatchObject({ call: 1, path: "id", value: "5" });
  expect([isUseOf(made, "issue_id", 5), isUseOf(made, "priority", 5)]).toEqual([true, false]);
});

test("`volatile` names what the shape does not show, in a read too", () => {
  const call = { ...read("list", {}, { items: [{ nick: "otter" }], took: 12 }), volatile: ["items.nick", "took"] };
  expect(found([call])).toEqual(["0 items[0].nick otter", "0 took 12"]);
});
