import { type Output, stageOutput } from "../../base/files/staged-output.ts";
import { lineOf, TEXT_HEADER } from "../../cassette/cassette-text.ts";
import { readContents } from "../../cassette/contents.ts";
import type { Source } from "../../suite/pack/open-source.ts";
import { Summary } from "../import/summary.ts";
import { refuseHalfRedacted } from "../redact/commit.ts";
import { SecretScan } from "../redact/secret-scan.ts";
import { suiteFiles } from "../redact/suite-files.ts";
import { exportDmcp } from "./dmcp.ts";
import { writeJsonLines } from "./line-file.ts";

export const EXPORT_FORMATS = ["dmcp", "jsonl"] as const;

/** An export is made to be shared, so it is scanned for secrets as a pack is. */
export async function exportSource(
  format: (typeof EXPORT_FORMATS)[number],
  source: Source,
  options: Output & { config?: string },
): Promise<Summary> {
  refuseHalfRedacted(source);
  const suite = await suiteFiles(source, options.config);
  const scan = new SecretScan(suite.config, suite.tasks);
  const summary = new Summary();

  async function* lines(): AsyncGenerator<object> {
    yield TEXT_HEADER;
    for (const item of readContents(source.cassette)) {
      await scan.item(source.cassette, item);
      if ("take" in item) summary.takes++;
      yield lineOf(item);
    }
    summary.lose("Tasks, which are text already and no part of a cassette", suite.tasks.length);
  }

  const inputs = [source.path, source.cassette, suite.config.path];
  await stageOutput(options, format === "dmcp" ? "folder" : "file", inputs, async (staged) => {
    await (format === "dmcp" ? exportDmcp(source, suite, staged, scan, summary) : writeJsonLines(staged, lines()));
    if (format === "dmcp") scan.config("reprise.yaml");
    await scan.refuseHits(source.path);
  });
  return summary;
}
