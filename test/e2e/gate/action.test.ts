import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { BARE_ENV } from "../../support/cli.ts";
import { writeFiles } from "../../support/live-suite.ts";
import { BIN, ROOT, scratch } from "../../support/paths.ts";
import { shell } from "./project.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const action = parse(read("action.yml"));
const LINTERS = join(ROOT, "node_modules/.cache/actionlint");

/** Runs the gate's step as a runner would: inputs with their defaults, in the step's `env`. */
async function gate(project, given) {
  const [step] = action.runs.steps;
  const files = { GITHUB_OUTPUT: join(scratch(), "output"), GITHUB_STEP_SUMMARY: join(scratch(), "summary") };
  const input = (text) =>
    text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name) => given[name] ?? action.inputs[name].default);
  const env = Object.fromEntries(Object.entries(step.env).map(([name, text]) => [name, input(text)]));
  const { code } = await shell(step.run, project, { ...BARE_ENV, ...env, ...files });
  const [output, summary] = Object.values(files).map((path) => readFileSync(path, "utf8"));
  return { code, summary, outputs: Object.fromEntries(output.split("\n").map((line) => line.split("="))) };
}

test("the action gates on the baseline, writes the step summary and keeps the reports", async () => {
  const project = scratch();
  mkdirSync(join(project, "node_modules/.bin"), { recursive: true });
  symlinkSync(BIN, join(project, "node_modules/.bin/reprise"));
  writeFiles(project, { "red.txt": "north-total: solved\n", "known $(touch ran).txt": "north-total: failed\n" });
  const chosen = "-k 1\n--task 'north-tot*'";
  const idle = { suite: "starter", agent: "echo '$(touch ran)' {prompt}", args: chosen, out: "my run" };

  const green = await gate(project, { suite: "starter", args: `--reference ${chosen}`, out: "my run" });
  expect([green.code, green.summary]).toEqual([0, expect.stringContaining("100.0%")]);
  const red = await gate(project, { ...idle, baseline: "red.txt" });
  expect(red).toMatchObject({ code: 1, outputs: { "exit-code": "1" } });
  expect(red.summary).toMatch(/^### .*1 task regressed\n\nRegressed: north-total: fail/);
  expect(readFileSync(red.outputs.report, "utf8")).toMatch(/^<!doctype html>/i);
  expect(readFileSync(red.outputs.junit, "utf8")).toContain('<failure message="Regressed');
  expect((await gate(project, { ...idle, baseline: "known $(touch ran).txt" })).code).toBe(0);
  expect((await gate(project, idle)).code).toBe(1);

  const refused = await gate(project, { ...idle, baseline: "none.txt" });
  expect([refused.code, refused.outputs.report]).toEqual([2, undefined]);
  expect(refused.summary).toMatch(/^### Reprise did not run.*--save-baseline none.txt/s);
  expect(existsSync(join(project, "ran"))).toBe(false);
});

test("actionlint accepts the action's steps, this project's workflow and every recipe in the manual", async () => {
  const project = scratch();
  const env = { ...process.env, PATH: [join(LINTERS, "bin"), process.env.PATH].join(delimiter) };
  const install = `{ command -v actionlint && command -v shellcheck; } ||
    micromamba create -q -y -p "${LINTERS}" -c conda-forge actionlint=1.7.12 shellcheck=0.11.0`;
  expect(await shell(install, project, env)).toMatchObject({ code: 0 });

  // actionlint reads an action's inputs but not its steps, so those are also given to it as a workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { gate: { "runs-on": "ubuntu-latest", steps: action.runs.steps } },
  };
  const recipes = readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .flatMap((name) => [...read(join("docs", name)).matchAll(/^```yaml\n(.*?)^```$/gms)].map(([, text]) => text))
    .filter((text) => /^jobs:/m.test(text));
  expect(recipes.length).toBeGreaterThanOrEqual(2);
  const workflows = [stringify(steps), read(".github/workflows/ci.yml"), ...recipes];
  for (const [index, text] of workflows.entries()) writeFiles(project, { [`.github/workflows/${index}.yml`]: text });
  writeFiles(project, { "node_modules/mcp-reprise/action.yml": read("action.yml") });
  expect(await shell("git init -q && actionlint", project, env)).toEqual({ code: 0, output: "" });

  writeFiles(project, {
    ".github/workflows/typo.yml": recipes.find((text) => text.includes("suite:")).replace("suite:", "suit:"),
  });
  expect((await shell("actionlint", project, env)).output).toContain('input "suit" is not defined');
});
