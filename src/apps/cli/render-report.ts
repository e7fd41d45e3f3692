import { extname } from "node:path";
import { asJunit } from "../../eval/report/formats/junit.ts";
import { asMarkdown } from "../../eval/report/formats/markdown.ts";
import { asText } from "../../eval/report/formats/text.ts";
import type { LoadedRun } from "../../eval/report/load-run.ts";
import type { Summary } from "../../eval/report/summary.ts";
import type { HtmlOptions } from "../viewer/html-report.ts";

export const FORMATS = ["text", "json", "md", "csv", "junit", "html"] as const;
export type Format = (typeof FORMATS)[number];

/** The format that a file's name asks for. */
export function formatOf(file: string | undefined): Format {
  const extension = extname(file ?? "")
    .slice(1)
    .toLowerCase();
  return extension === "xml" ? "junit" : (FORMATS.find((format) => format === extension) ?? "text");
}

export interface RenderOptions extends HtmlOptions {
  heading?(title: string): string;
}

export async function render(
  format: Format,
  runs: readonly LoadedRun[],
  summary: Summary,
  options: RenderOptions = {},
): Promise<string> {
  const results = runs.map((run) => run.results);
  switch (format) {
    case "text":
      return asText(summary, results, options.heading);
    case "json":
      return `${JSON.stringify(summary)}\n`;
    case "md":
      return asMarkdown(summary, results);
    case "csv":
      return (await import("../../eval/report/formats/csv.ts")).asCsv(results);
    case "junit":
      return asJunit(results, summary.baseline);
    case "html":
      return (await import("../viewer/html-report.ts")).htmlReport(runs, options);
  }
}
