import { describe, expect, it } from "vitest";
import { distill } from "../../../src/authoring/distill/distill.ts";
import { Sources } from "../../../src/authoring/distill/sources.ts";
import { standInWarnings } from "../../../src/authoring/distill/stand-ins.ts";
import { NO_RULES } from "../../../src/mcp/tools/rules.ts";
import { Trace } from "../../../src/scoring/check/trace.ts";
import { logOf, scorer } from "../../support/distilled-scorer.ts";
import { call, listing } from "../../support/made-up-log.ts";

const tool = (name, properties, annotations) => ({ name, inputSchema: { properties }, annotations });
const FS = listing("fs", [
  tool("edit_file", { path: {}, oldText: {}, newText: {} }, { destructiveHint: true }),
  tool("move_file", { source: {}, destination: {} }, { destructiveHint: true }),
]);
const CONF = call("fs.read_file", { path: "app.conf" }, "port = 8080\nworkers = 4");
const edit = (oldText, newText) => call("fs.edit_file", { path: "app.conf", oldText, newText });

describe("an edit", () => {
  const PORT = edit("port = 8080", "port = 9090");
  const portScorer = () => scorer("Change the port in app.conf to 9090.", [FS, CONF, PORT]);

  it("must replace the same value, with any text around it", () => {
    const verdict = portScorer();
    expect(verdict(FS, edit("8080", "9090"))).toBe("pass");
    expect(verdict(FS, edit("workers = 4", "workers = 9090"))).toBe("fail");
  });

  it("must not be undone by another", () => {
    const verdict = portScorer();
    expect(verdict(FS, PORT, edit("port = 9090", "port = 9090 # new"))).toBe("pass");
    expect(verdict(FS, PORT, edit("port = 9090", "port = 9091"))).toBe("fail");
  });

  it("needs no listing to have found its file, though that counts in the chain", () => {
    const steps = [FS, call("fs.list_directory", { path: "." }, "[FILE] app.conf"), PORT];
    const prompt = "Change the port from 8080 to 9090.";
    expect(scorer(prompt, steps)(FS, PORT)).toBe("pass");
    expect(distill({ logs: [logOf(steps)], prompt }).complexity.trace_depth).toBe(2);
  });
});

it("forbids moving another file, but not a refused try at the right one", () => {
  const move = (source, destination, answer?) => call("fs.move_file", { source, destination }, answer);
  const right = move("a.txt", "old/a.txt");
  const verdict = scorer("Move a.txt into old.", [FS, right]);
  expect(verdict(FS, move("a.txt", "old", "!It exists"), right)).toBe("pass");
  expect(verdict(FS, move("a.txt", "b.txt"))).toBe("fail");
  expect(verdict(FS, right, move("b.txt", "old/b.txt"))).toBe("fail");
});

describe("a tool with modes", () => {
  const mode = { enum: ["list", "create", "delete"], default: "list" };
  const GIT = listing("git", [tool("git_tag", { mode, name: {} }, { readOnlyHint: false })]);
  const tag = (mode, name?) => call("git.git_tag", { mode, ...(name && { name }) });

  it("must be called in the reference's mode, and in none that removes", () => {
    const verdict = scorer("Tag this as v2.0.", [GIT, tag("list"), tag("create", "v2.0")]);
    expect(verdict(GIT, tag("create", "v2.0"))).toBe("pass");
    expect(verdict(GIT, tag("list", "v2.0"))).toBe("fail");
    expect(verdict(GIT, tag("create", "v2.0"), tag("delete", "v2.0"))).toBe("fail");
  });

  it("may remove only what the task calls for", () => {
    const verdict = scorer("Get rid of the tag v2.0.", [GIT, tag("delete", "v2.0")]);
    expect(verdict(GIT, tag("list"), tag("delete", "v2.0"))).toBe("pass");
    expect(verdict(GIT, tag("delete", "v2.0"), tag("delete", "v1.0"))).toBe("fail");
  });
});

describe("a whole file's write", () => {
  const write = (content, path = "total.txt") => call("fs.write_file", { path, content });
  const SUM = call("fs.read_file", { path: "sums.txt" }, "north 1750");
  const PROMPT = "Put the north figure in total.txt.";

  it("must be the last to that file, however its path is spelt", () => {
    const verdict = scorer(PROMPT, [SUM, write("1750")]);
    expect(verdict(SUM, write("1750"), write("1570", "./total.txt"))).toBe("fail");
    expect(verdict(SUM, write("1750"), write("draft"), write("1,750"))).toBe("pass");
    expect(verdict(SUM, write("1750"), write("done", "log.txt"))).toBe("pass");
    expect(verdict(SUM, write("1750"), call("fs.write_file", { path: "total.txt", content: "" }, "!Denied"))).toBe(
      "pass",
    );
  });

  it("need not be the last if the tool can append", () => {
    const tools = listing("fs", [tool("write_file", { path: {}, content: {}, mode: {} })]);
    expect(scorer(PROMPT, [tools, SUM, write("1750")])(tools, SUM, write("1750"), write("more"))).toBe("pass");
  });

  it("needs a total but not its parts, unless they were asked for", () => {
    const rows = call("fs.read_file", { path: "fees.csv" }, "march,54\nmarch,108\napril,72");
    const steps = [rows, write("march 162, april 72, total 234")];
    expect(scorer("Put the sum of the fees in total.txt.", steps)(rows, write("234"))).toBe("pass");
    expect(scorer("Put the sum of the fees per month in total.txt.", steps)(rows, write("234"))).toBe("fail");
  });

  it("needs a date that the prompt gave in words", () => {
    const verdict = scorer("Note in total.txt that we open on 1 June 2026.", [write("open 2026-06-01")]);
    expect(["Opens June 1, 2026", "open 2026-01-06"].map((text) => verdict(write(text)))).toEqual(["pass", "fail"]);
  });
});

it("aims an edit at the file that was read, though nothing had named it", () => {
  const other = call("fs.edit_file", { path: "other.conf", oldText: "8080", newText: "9090" });
  const verdict = scorer("Change the port to 9090.", [FS, CONF, edit("8080", "9090")]);
  expect([verdict(FS, CONF, edit("8080", "9090")), verdict(FS, CONF, other)]).toEqual(["pass", "fail"]);
});

it("wants the right box ticked", () => {
  const verdict = scorer("Tick off the pump in app.conf.", [FS, edit("- [ ] fix the pump", "- [x] fix the pump")]);
  const runs = [edit("[ ] fix", "[X] fix"), edit("[ ] sweep", "[x] sweep"), edit("the pump", "the pump again")];
  expect(runs.map((step) => verdict(FS, step))).toEqual(["pass", "fail", "fail"]);
});

it("leaves a commit's message free, unless the prompt speaks of it", () => {
  const commit = (message) => call("git.git_commit", { message });
  const steps = [FS, CONF, edit("8080", "9090"), commit("Use port 9090")];
  const run = [...steps.slice(0, -1), commit("Change the port")];
  expect(scorer("Change the port in app.conf to 9090 and commit.", steps)(...run)).toBe("pass");
  expect(scorer("Change the port in app.conf to 9090. Commit, and mention the number.", steps)(...run)).toBe("fail");
});

it("warns of another tool that could make the change, until a take shows it", () => {
  const destructive = { destructiveHint: true };
  const tools = listing("fs", [
    tool("edit_file", { path: {}, oldText: {}, newText: {} }, destructive),
    tool("write_file", { path: {}, content: {} }, destructive),
  ]);
  const prompt = "Change the port in app.conf to 9090.";
  const edited = logOf([tools, CONF, edit("8080", "9090")]);
  const written = logOf([
    tools,
    CONF,
    call("fs.write_file", { path: "app.conf", content: "port = 9090\nworkers = 4" }),
  ]);
  const warnings = (logs) =>
    standInWarnings(distill({ logs, prompt }), new Sources(new Trace(edited, NO_RULES), prompt));
  expect(warnings([edited])).toEqual([expect.stringContaining("app.conf with fs.write_file")]);
  expect(warnings([edited, written])).toEqual([]);
});

it("needs the day that the prompt gave, a weekday in either number, and no small number of the working", () => {
  const note = (content) => call("fs.write_file", { path: "note.txt", content });
  const due = scorer("put in note.txt that it's due 29 may", [note("due 2026-05-29")]);
  expect(["Due on May 29th", "due 2026-05-28"].map((text) => due(note(text)))).toEqual(["pass", "fail"]);
  const mail = call("fs.read_file", { path: "mail.txt" }, "I am free on Fridays. The rate is 308 a week.");
  expect(scorer("Put when I'm free in note.txt.", [mail, note("free on Fridays")])(mail, note("any Friday"))).toBe(
    "pass",
  );
  expect(scorer("Put the bill for 4 weeks in note.txt.", [mail, note("4 x 308 = 1232")])(mail, note("1,232"))).toBe(
    "pass",
  );
});

it("takes a call whose default mode only lists for a read", () => {
  const tools = listing("git", [tool("git_branch", { mode: { default: "list" }, name: {} }, { readOnlyHint: false })]);
  const create = call("git.git_branch", { mode: "create", name: "winter" });
  expect(scorer("Start a branch winter.", [tools, call("git.git_branch", {}), create])(tools, create)).toBe("pass");
});
