import { describe, expect, it } from "vitest";
import { scorer } from "../../support/distilled-scorer.ts";
import { call } from "../../support/made-up-log.ts";

const get = (key, text) => call("kv.get", { key }, text);
const set = (key, value, tool = "set") => call(`kv.${tool}`, { key, value });
const dump = (store) => call("kv.dump_list", {}, JSON.stringify(store));
const read = (path, text) => call("fs.read_file", { path }, text);
const write = (path, content, more = {}) => call("fs.write_file", { path, content, ...more });

describe("a value that a write stores", () => {
  it("is required when it was worked out, however small", () => {
    const verdict = scorer("Increase counter by one.", [get("counter", "5"), set("counter", "6")]);
    expect(verdict(dump({ counter: 5 }), set("counter", 6))).toBe("pass");
    expect(verdict(get("counter", "5"), set("counter", "7"))).toBe("fail");
  });

  it("needs its small inputs from whatever tool", () => {
    const reads = [get("apples", "3"), get("pears", "4")];
    const verdict = scorer("Add apples and pears, and store that under total.", [...reads, set("total", "7")]);
    expect(verdict(dump({ apples: 3, pears: 4 }), set("total", "7"))).toBe("pass");
    expect(verdict(set("total", "7"))).toBe("fail");
  });

  it("stays free when the agent made it up", () => {
    expect(scorer("Store any number under seed.", [set("seed", 4)])(set("seed", 9))).toBe("pass");
  });

  it("is held to its facts when it is a sentence", () => {
    const reads = [get("a", "120"), get("b", "45")];
    const verdict = scorer("Note the sum of both prices under summary.", [...reads, set("summary", "The sum is 165")]);
    expect(verdict(...reads, set("summary", "Sum: 165"))).toBe("pass");
    expect(verdict(...reads, set("summary", "The sum is 156"))).toBe("fail");
  });

  it("is held to its facts when it is JSON", () => {
    const config = read("config.ini", "host = db1\nport = 5432");
    const verdict = scorer("Store the host and port under db.", [config, set("db", '{"host":"db1","port":5432}')]);
    expect(verdict(config, set("db", '{ "port": 5432, "host": "db1" }'))).toBe("pass");
    expect(verdict(config, set("db", '{"host":"db1","port":5433}'))).toBe("fail");
  });

  it("waits only for its own part of a result", () => {
    const copies = [set("x", "Oslo"), set("y", "Rome")];
    const verdict = scorer("Copy p to x and q to y.", [dump({ p: "Oslo", q: "Rome" }), ...copies]);
    expect(verdict(get("p", "Oslo"), copies[0], get("q", "Rome"), copies[1])).toBe("pass");
    expect(verdict(get("p", "Oslo"), ...copies, get("q", "Rome"))).toBe("fail");
  });

  it("is required when it is a switch", () => {
    const toggle = (enabled) => call("kv.update_flag", { name: "beta", enabled, notify: enabled });
    const verdict = scorer("Turn off the flag beta.", [toggle(false)]);
    expect(verdict(call("kv.update_flag", { name: "beta", enabled: false }))).toBe("pass");
    expect(verdict(toggle(true))).toBe("fail");
  });

  it("is only the last of those put in one place", () => {
    const verdict = scorer("Set color to green.", [set("color", "grey"), set("color", "green")]);
    expect(verdict(set("color", "green"))).toBe("pass");
  });

  it("shows another tool to do the same, unless that one adds", () => {
    const evidence = [[set("color", "green", "put")], [set("color", "green", "append")]];
    const verdict = scorer("Set color to green.", [set("color", "green")], evidence);
    expect(verdict(set("color", "green", "put"))).toBe("pass");
    expect(verdict(set("color", "red", "put"))).toBe("fail");
    expect(verdict(set("color", "green", "append"))).toBe("fail");
  });
});

describe("free text", () => {
  it("is required whole where the prompt dictates it without quotes", () => {
    const verdict = scorer("Create hi.txt containing hello world", [write("hi.txt", "hello world\n")]);
    expect(verdict(write("hi.txt", "Hello World"))).toBe("pass");
    expect(verdict(write("hi.txt", "goodbye world"))).toBe("fail");
  });

  it("may put a plural in the singular", () => {
    const verdict = scorer("Note in a.txt that he is allergic to peanuts.", [write("a.txt", "allergic to peanuts")]);
    expect(verdict(write("a.txt", "peanut allergy"))).toBe("pass");
  });

  it.each([
    ["Take 4 bolts out of a.txt.", "bolt,14\nnut,9", "bolt,10\nnut,9", "bolt,18\nnut,9"],
    ["Turn debug off in a.txt.", "debug = true", "debug = false", "debug = true"],
  ])("holds the slight change of a rewrite: %s", (prompt, old, right, wrong) => {
    const verdict = scorer(prompt, [read("a.txt", old), write("a.txt", right)]);
    expect(verdict(read("a.txt", old), write("a.txt", `${right}\n`))).toBe("pass");
    expect(verdict(read("a.txt", old), write("a.txt", wrong))).toBe("fail");
  });

  it("is not replaced by an append", () => {
    const lines = ["A-17", "B-42"].map((id) => write("log.txt", id, { mode: "append" }));
    expect(scorer("Log A-17 and B-42 in log.txt.", lines)(lines[1])).toBe("fail");
  });

  it("names a file with a stem of one letter whole", () => {
    const listed = call("fs.list_directory", { path: "inv" }, "[FILE] a.txt\n[FILE] b.txt");
    const steps = [listed, read("inv/b.txt", "overdue")];
    const verdict = scorer("Which file in inv is overdue?", [...steps, "b.txt is overdue."]);
    expect(verdict(...steps, "It is inv/b.txt")).toBe("pass");
    expect(verdict(...steps, "a.txt")).toBe("fail");
  });
});

describe("a question without its final message", () => {
  it("requires the read at the end of a trail", () => {
    const steps = [get("current", "slot-b"), get("slot-b", "heron")];
    const verdict = scorer("What is stored where current points?", steps);
    expect(verdict(dump({ current: "slot-b", "slot-b": "heron" }))).toBe("pass");
    expect(verdict(steps[0], get("slot-a", "walrus"))).toBe("fail");
  });

  it("requires each thing that the prompt names, by its value", () => {
    const verdict = scorer("How many apples and pears are there?", [get("apples", "3"), get("pears", "4")]);
    expect(verdict(dump({ apples: 3, pears: 4 }))).toBe("pass");
    expect(verdict(get("pears", "4"))).toBe("fail");
  });
});
