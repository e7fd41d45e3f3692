import { describe, expect, it } from "vitest";
import { distill } from "../../src/distill/distill.ts";
import { logOf, scorer } from "../support/distilled-scorer.ts";
import { call, listing } from "../support/made-up-log.ts";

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
