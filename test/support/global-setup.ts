import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Vitest ends its workers without running their exit hooks, so their scratch folders are removed here. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), "reprise-"));
  process.env.REPRISE_TEST_TMP = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
