import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { contents, scriptedAgent, writeTask } from "../../eval/harness/sales-suite.ts";
import { reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";

export function suiteOf(config, task) {
  const suite = scratch();
  mkdirSync(join(suite, "tasks"));
  writeFileSync(join(suite, "reprise.yaml"), JSON.stringify(config));
  writeTask(suite, task);
  return suite;
}

/** Each attempt's verdict, then whether each checkpoint passed. */
export async function outcomes(suite: string, mode: string, plan, k: number, ...flags: string[]) {
  const out = join(scratch(), "run");
  const { code, stderr } = await reprise([
    "run",
    suite,
    "--mode",
    mode,
    "-k",
    `${k}`,
    "--out",
    out,
    "--agent",
    scriptedAgent(plan),
    ...flags,
  ]);
  expect(code, stderr).toBe(0);
  return contents(out).attempts.map(({ verdict, checkpoints }) => [
    verdict,
    ...checkpoints.map(({ passed }) => passed),
  ]);
}
