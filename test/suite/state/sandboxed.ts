import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defineConfig } from "../../../src/suite/config/config.ts";
import { openSandbox } from "../../../src/suite/sandbox/sandbox.ts";
import { planSandbox } from "../../../src/suite/sandbox/sandbox-plan.ts";
import { watchState } from "../../../src/suite/state/watch-state.ts";
import { scratch } from "../../support/paths.ts";

export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
}

/** The changes that `act` makes in a sandbox of a world that `seed` fills, or that has these files. */
export async function changesAfter(seed, act, sandbox = {}) {
  const dir = scratch();
  mkdirSync(join(dir, "world"));
  if (typeof seed === "function") await seed(join(dir, "world"));
  else writeFiles(join(dir, "world"), seed);
  const plan = planSandbox(defineConfig({ sandbox: { copy: "world", ...sandbox } }, dir));
  const opened = await openSandbox(plan);
  try {
    const watch = await watchState(plan, opened);
    await act(opened.workdir, opened);
    return await watch.changes();
  } finally {
    await opened.close();
  }
}

export const brief = (changes) => changes.map(({ op, target }) => `${op} ${target}`);
