import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { formatOf, render } from "../../../src/apps/cli/render-report.ts";
import { loadRun } from "../../../src/eval/report/load-run.ts";
import { openRuns } from "../../../src/eval/report/shards.ts";
import { summarize } from "../../../src/eval/report/summary.ts";
import { reprise } from "../../support/cli.ts";
import { madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";
import { runOf } from "./marked-run.ts";

async function report(folders: string[], format = "json", options = {}) {
  const runs = await Promise.all(openRuns(folders).map((run) => loadRun(run)));
  const text = await render(
    format,
    runs,
    summarize(
      runs.map(({ results }) => results),
      options,
    ),
  );
  return format === "json" ? JSON.parse(text) : text;
}

describe("the figures", () => {
  it("are MCPMark's for 127 tasks with 73, 73, 75 and 71 passes", async () => {
    const run = madeUpRun(scratch(), {
      tasks: 127,
      manifest: { k: 4 },
      result: (_, attempt, index) => ({ verdict: index < [73, 73, 75, 71][attempt - 1] ? "pass" : "fail" }),
    });
    const { code, stdout } = await reprise(["report", run, "--format", "json"]);
    expect(code).toBe(0);
    expect(JSON.parse(stdout).agents).toMatchObject([{ tasks: 127, k: 4, pass_at_1: 0.5748, pass_at_1_std: 0.0111 }]);
  });

  it("count errors and missing attempts apart, and say so", async () => {
    const [agent] = (await report([runOf(["pp", "pe", "f-", "ii"])])).agents;
    expect(agent).toMatchObject({
      pass_hat_k: 0.25,
      pass_hat_k_upper: 0.75,
      mean_score: 0.5,
      verdicts: { pass: 3, fail: 1, inconclusive: 2, error: 1, missing: 1 },
      by_failure_mode: [{ name: "tool_blindness", attempts: 1 }],
    });
    expect(agent.notices.join()).toMatch(/1 of 8 attempts: no result.*1 of 8 attempts: the set-up failed/);
  });

  it("break down by category, chain length and server, and add up scores, tokens, cost and reruns", async () => {
    const checkpoints = [
      { id: "read", passed: true },
      { id: "write", passed: false },
    ];
    const run = madeUpRun(scratch(), {
      tasks: [{ category: "decoy", chain_length: 6, servers: ["fs", "git"] }, { chain_length: 3 }],
      manifest: { k: 1 },
      result: (_, __, index) => ({
        ...(index === 0 && { verdict: "fail", score: 0.8, checkpoints, calls: 3, faithful_calls: 2, reruns: 2 }),
        tokens: { input: 100, output: 7 },
        cost: 0.1 + index / 10,
      }),
    });
    const [agent] = (await report([run])).agents;
    const rates = (groups) => groups.map(({ name, pass_hat_k }) => `${name} ${pass_hat_k}`);
    expect(rates(agent.by_category)).toEqual(["(none) 1", "decoy 0"]);
    expect(rates(agent.by_chain_length)).toEqual(["3-4 1", "5+ 0"]);
    expect(rates(agent.by_server)).toEqual(["fs 0.5", "git 0"]);
    expect(agent).toMatchObject({ mean_score: 0.9, sr_0_8: 0.5, state_score: 0.5, faithful: 0.75, reruns: 2 });
    expect(agent).toMatchObject({ tokens: { input: 200, output: 14 }, cost: { total: 0.3, per_attempt: 0.15 } });
    expect((await report([run], "json", { srInclusive: true })).agents[0].sr_0_8).toBe(1);
  });

  it("compare two agents on what each is known to have failed", async () => {
    const runs = [runOf(["pp", "pf", "pp", "pp", "ff"], "old"), runOf(["pp", "pp", "fp", "pi", "if"], "new")];
    expect(await report(runs)).toMatchObject({
      solved_by_all: ["task-1"],
      solved_by_none: ["task-5"],
      comparisons: [
        { baseline: "old", agent: "new", gained: ["task-2"], lost: ["task-3"], undecided: ["task-4"], p_value: 1 },
      ],
    });
    const better = await report([runOf(Array(8).fill("f"), "old"), runOf(Array(8).fill("p"), "new")], "text");
    expect(better).toMatch(/new against old\n {2}Better: \+100.0 points.*p = 0.0078/);
  });

  it("count verdicts on assumed writes apart, and name the passes that were cut short", async () => {
    const assumed = runOf(["pp", "pf"], "a", { assumed: true });
    expect((await report([assumed])).agents[0].assumed).toEqual({ pass: 3, fail: 1, inconclusive: 0 });
    expect(await report([assumed], "text")).toMatch(/3 of 4 attempts: passed on an assumed write.*3 pass, 1 fail/s);
    expect(await report([runOf(["pp"])], "text")).not.toContain("assumed");
    const crashed = await report([runOf(["pf"], "a", { ended: "exit", error: "It exited with code 9." })], "text");
    expect(crashed).toContain("1 of 2 attempts: passed although the agent crashed: task-1#1.");
    expect(crashed).toContain('task-1: fail in 1 of 2 attempts. Unmet "write". (It exited with code 9.)');
  });

  it("say when two runs differ in their local servers", async () => {
    const local = madeUpRun(scratch(), { tasks: 1, manifest: { settings: { local: ["fs"] } } });
    const { agents } = await report([local, runOf(["p"])]);
    expect(agents.map(({ notices }) => notices.join())).toEqual([
      "",
      expect.stringMatching(/servers \(none\).*made-up \(fs\)/),
    ]);
  });

  it("tell two runs of one agent apart", async () => {
    const { agents } = await report([runOf(["p"]), runOf(["f"])]);
    expect(agents.map(({ agent }) => agent)).toEqual(["a (run 1)", "a (run 2)"]);
  });

  it("take a judge's verdict only for a task that has nothing but claims", async () => {
    const run = madeUpRun(scratch(), {
      tasks: [{ spec: { task_id: "task-1", prompt: "?", claims: ["x"] } }, {}],
      manifest: { k: 1 },
      result: (_, __, index) => (index === 0 ? { verdict: "inconclusive", checkpoints: [] } : { verdict: "fail" }),
    });
    expect((await report([run])).agents[0]).toMatchObject({ pass_hat_k: 0, judged: [] });
    for (const task_id of ["task-1", "task-2"]) {
      const empty = { claims: [], failure_modes: [], second_opinions: [] };
      const judgment = {
        format: 1,
        take: `${task_id}#1`,
        task_id,
        model: "m",
        verdict: "pass",
        coverage: 0.75,
        accuracy: 0.8,
        ...empty,
      };
      appendFileSync(
        join(run, "judgments.jsonl"),
        `${task_id === "task-1" ? "\uFEFF" : ""}${JSON.stringify(judgment)}\r\n`,
      );
    }
    const judged = [{ model: "m", attempts: 2, mean_coverage: 0.75, sr_0_8: 0, exec_acc: null }];
    expect((await report([run], "json", { srInclusive: true })).agents[0].judged[0].sr_0_8).toBe(1);
    expect((await report([run])).agents[0]).toMatchObject({ pass_hat_k: 0.5, judged_verdicts: 1, judged });
    expect(await report([run], "text")).toMatch(/A model's judgments\n.*claim coverage.*\n.*75.0%/);
  });
});

describe("shards", () => {
  const tasks = Array.from({ length: 20 }, (_, index) => ({ task_id: `t${index}`, category: `c${index % 4}` }));
  const result = ({ task_id }, attempt) => {
    const draw = (Number(task_id.slice(1)) * 7 + attempt * 3) % 5;
    return { verdict: draw === 0 ? "fail" : "pass", score: 1 / (1 + draw), cost: draw / 70 };
  };
  const shardsIn = (folder, agent = "made-up") =>
    [1, 2, 3].map((index) =>
      madeUpRun(join(folder, `shard-${index}`), {
        tasks: tasks.filter((_, place) => place % 3 === index - 1),
        manifest: { agent, shard: { index, count: 3 }, tasks: { count: 20, hash: "h" } },
        result,
      }),
    );

  it.each(["text", "json", "md", "csv", "junit"])("give the unsharded report in %s, in any order", async (format) => {
    const folder = scratch();
    const whole = await report([madeUpRun(scratch(), { tasks, result })], format);
    expect(await report(shardsIn(folder).reverse(), format)).toEqual(whole);
    expect(await report([folder], format)).toEqual(whole);
  });

  it("that are missing are named, and the exit code is 3", async () => {
    const [first, , third] = shardsIn(scratch());
    const { code, stdout, stderr } = await reprise(["report", first, third, "--format", "json"]);
    expect(stderr).toContain("Shard 2/3 is missing, so these figures cover only 13 of 20 tasks");
    expect([code, JSON.parse(stdout).agents[0].missing_shards]).toEqual([3, [2]]);
  });

  it("that are repeated are refused", () => {
    const shards = shardsIn(scratch());
    const copy = join(scratch(), "copy");
    cpSync(shards[1], copy, { recursive: true });
    expect(() => openRuns([...shards, copy])).toThrow(/Shard 2\/3 is repeated: both/);
    expect(() => openRuns([...shards, shards[0]])).toThrow(/Shard 1\/3 is repeated/);
  });

  it("of other agents, or in other folders, stay apart", () => {
    const [one, two] = [scratch(), scratch()];
    const sizes = (paths) => openRuns(paths).map(({ parts }) => parts.length);
    expect(sizes([...shardsIn(one), ...shardsIn(scratch(), "other")])).toEqual([3, 3]);
    shardsIn(two);
    expect(sizes([one, two])).toEqual([3, 3]);
  });
});

describe("users' text stays text", () => {
  const ids = ["=1+1", " @SUM(A1)", "a;-2+3", "x|y\n# [a](http://b) <img> *c*", 'q"]]>&\u0001\ud800', "\u001b[2J"];
  const hostile = () =>
    madeUpRun(scratch(), {
      tasks: ids.map((task_id) => ({ task_id, category: task_id })),
      manifest: { k: 1, agent: "+cmd" },
      result: () => ({ verdict: "fail" }),
    });

  it("in CSV", async () => {
    const text = await report([hostile()], "csv");
    const rows = parse(text, { columns: true });
    expect(rows.map(({ task_id }) => task_id)).toEqual(expect.arrayContaining(["'=1+1", "' @SUM(A1)", "a;'-2+3"]));
    expect(rows.map(({ agent }) => agent)).toEqual(ids.map(() => "'+cmd"));
    expect(text).not.toMatch(/(?:^|[,;\t\n])[ "]*[=+@-]/);
  });

  it("in Markdown", async () => {
    const text = await report([hostile()], "md");
    expect(text).toContain(String.raw`| x\|y\\n# \[a\](http\://b) \<img\> \*c\* |`);
    expect(text).not.toContain(" @SUM");
  });

  it("in JUnit", async () => {
    const text = await report([hostile()], "junit");
    expect(text).toContain(String.raw`name="q&#34;]]&#62;&#38;\u0001\ud800"`);
    expect(text).not.toContain("<img");
  });

  it.each(["text", "csv"])("in a terminal, as %s", async (format) => {
    expect(await report([hostile()], format)).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

describe("the command", () => {
  it("gives JUnit a failure only where the agent failed", async () => {
    const text = await report([runOf(["pp", "fi", "pe", "pi", "p-"])], "junit");
    expect(text).toContain('<testsuite name="a" tests="5" failures="1" errors="2" skipped="1"');
    expect(text).toContain('<testsuites name="reprise" tests="5" failures="1" errors="2" time=');
  });

  it("chooses the format by the file's name, and gates on --min-pass", async () => {
    expect(["a.XML", "a.md", "a.txt", undefined].map(formatOf)).toEqual(["junit", "md", "text", "text"]);
    const [run, out] = [runOf(["pp", "pf"]), join(scratch(), "new/report.csv")];
    const gated = (rate, folder = run) => reprise(["report", folder, "--out", out, "--min-pass", rate]);
    expect(await gated("0.5")).toMatchObject({ code: 0, stdout: "" });
    expect(readFileSync(out, "utf8")).toMatch(/^agent,task_id,attempt,verdict,/);
    expect(await gated("0.6")).toMatchObject({ code: 1, stderr: expect.stringContaining("below --min-pass") });
    expect((await gated("0", runOf(["pe"]))).code).toBe(4);
    expect((await gated("0.5", runOf(["pp", "p-"]))).code).toBe(4);
    const manifest = { shard: { index: 1, count: 2 } };
    const lonely = madeUpRun(scratch(), { tasks: 1, manifest, result: () => ({ verdict: "error" }) });
    expect((await gated("0", lonely)).code).toBe(4);
    expect(await gated("90")).toMatchObject({ code: 2, stderr: expect.stringContaining("from 0 to 1") });
  });

  it("names what is wrong with its input", async () => {
    expect(() => openRuns([scratch()])).toThrow(/has no run.json/);
    const elsewhere = await reprise(["report", runOf(["p"]), "--format", "html", "--suite", join(scratch(), "gone")]);
    expect(elsewhere).toMatchObject({ code: 2, stderr: expect.stringContaining("gone does not exist") });
    const run = runOf(["p"]);
    writeFileSync(join(run, "attempts.jsonl"), "{oops\n");
    await expect(report([run])).rejects.toThrow(/attempts.jsonl, line 1, is damaged/);
  });
});

it.each(["run.json", "attempts.jsonl", "run.cassette"])("--out does not replace a run's %s", async (name) => {
  const run = runOf(["p"]);
  appendFileSync(join(run, name), "");
  const before = readFileSync(join(run, name), "utf8");
  const { code, stderr } = await reprise(["report", run, "--out", join(run, name)]);
  expect([code, readFileSync(join(run, name), "utf8")]).toEqual([2, before]);
  expect(stderr).toContain("Give the report another name");
});
