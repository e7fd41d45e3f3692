import { plain } from "../../../base/plain-text.ts";
import { outline } from "../outline.ts";
import type { AgentResults } from "../results.ts";
import type { Summary } from "../summary.ts";

export function asMarkdown(summary: Summary, results: readonly AgentResults[]): string {
  return outline(summary, results)
    .map(({ title, table, lines = [] }) => {
      const blocks = [`### ${literal(title)}`, ...(table ? [tableOf(table)] : []), ...lines.map(paragraphOf)];
      return `${blocks.join("\n\n")}\n`;
    })
    .join("\n");
}

function tableOf([header = [], ...rows]: string[][]): string {
  const rule = header.map((_, index) => (index === 0 ? "---" : "---:"));
  return [header.map(literal), rule, ...rows.map((row) => row.map(literal))]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

/** A line may start with a name, which must not start a list, a heading or a code block. */
function paragraphOf(line: string): string {
  return literal(line.trimStart()).replace(/^(\d*)([-+#.)=])/, "$1\\$2");
}

/** Names must not become markup, links, formulas or mentions when a report is posted as a comment. */
function literal(text: string): string {
  return plain(text)
    .replace(/[\\`*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, "\\$&")
    .replace(/(?<!pass)@/g, "@&#8203;");
}
