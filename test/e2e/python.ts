import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { awaitLock } from "../../src/base/files/lock-file.ts";
import { ROOT } from "../support/paths.ts";

/** The `bin` folder of a virtual environment with these requirements. It is made once, and kept beside the npm packages. */
export async function pythonEnvironment(requirements: string): Promise<string> {
  const hash = createHash("sha256").update(readFileSync(requirements)).digest("hex").slice(0, 12);
  const folder = join(ROOT, "test/e2e/node_modules", `.python-${hash}`);
  const ready = join(folder, "ready");
  const release = await awaitLock(`${folder}.lock`, new Error("Another test is still installing."), 900_000);
  try {
    if (!existsSync(ready)) {
      rmSync(folder, { recursive: true, force: true });
      execFileSync("python3", ["-m", "venv", folder]);
      execFileSync(join(folder, "bin/pip"), ["install", "--quiet", "--no-compile", "-r", requirements]);
      writeFileSync(ready, "");
    }
    return join(folder, "bin");
  } finally {
    release();
  }
}
