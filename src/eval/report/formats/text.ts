import { columns, plain } from "../../../base/plain-text.ts";
import { outline } from "../outline.ts";
import type { AgentResults } from "../results.ts";
import type { Summary } from "../summary.ts";

export function asText(
  summary: Summary,
  results: readonly AgentResults[],
  heading: (title: string) => string = (title) => title,
): string {
  return outline(summary, results)
    .map(({ title, table = [], lines = [] }) => {
      const body = [...columns(table.map((row) => row.map(plain))), ...lines.map(plain)];
      return `${heading(plain(title))}\n${body.map((line) => `  ${line}\n`).join("")}`;
    })
    .join("\n");
}
