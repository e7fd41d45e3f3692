import { join } from "node:path";
import { importSuite } from "../../../src/authoring/import/import.ts";
import { loadSuite } from "../../../src/suite/suite.ts";
import { writeFiles } from "../../suite/pack/packing.ts";
import { scratch } from "../../support/paths.ts";

export const lines = (...rows) => rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\n");

/** Saves the files, imports them, and loads the suite. */
export async function imported(format, files, options = {}) {
  const folder = writeFiles(scratch(), files);
  const out = join(scratch(), "suite");
  const paths = format === "mcpmark" ? [folder] : Object.keys(files).map((name) => join(folder, name));
  const { skipped, losses } = await importSuite(format, paths, { out, ...options });
  const notes = [...losses].map(([what, count]) => `${count} ${what}`).join("\n");
  return { out, notes, skipped: skipped.map((line) => line.replace(`${folder}/`, "")), ...(await loadSuite(out)) };
}
