import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "bin/reprise.js");
export const FILESYSTEM_SERVER = join(ROOT, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
export const MEMORY_SERVER = join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js");
/** A hand-framed server that can misbehave on request. */
export const RAW_SERVER = join(ROOT, "test/fixtures/raw-server.js");

let base;

/** A new empty folder, removed when the process ends. */
export function scratch(): string {
  if (!base) {
    base = realpathSync(mkdtempSync(join(process.env.REPRISE_TEST_TMP ?? tmpdir(), "reprise-test-")));
    process.once("exit", () => rmSync(base, { recursive: true, force: true }));
  }
  return mkdtempSync(join(base, "t"));
}
