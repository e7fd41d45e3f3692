import { existsSync, rmSync } from "node:fs";
import { type Output, stageOutput } from "../../base/files/staged-output.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { loadConfig } from "../../suite/config/config.ts";
import { isCassetteName } from "../../suite/pack/entry-name.ts";
import { settle } from "../redact/settle.ts";
import { importAtlas } from "./atlas.ts";
import { importDmcp } from "./dmcp.ts";
import { importJsonl } from "./jsonl.ts";
import { importMcpmark } from "./mcpmark.ts";
import { importPersona } from "./persona.ts";
import { SuiteBuilder } from "./suite-builder.ts";
import { listSkipped, Summary } from "./summary.ts";

export const IMPORT_FORMATS = ["dmcp", "atlas", "mcpmark", "persona", "jsonl"] as const;

export interface ImportOptions extends Output {
  /** MCPMark's initial states. */
  state?: string;
  /** A config whose servers replace those of the same name. */
  config?: string;
}

export async function importSuite(
  format: (typeof IMPORT_FORMATS)[number],
  paths: readonly string[],
  options: ImportOptions,
): Promise<Summary> {
  const { out, state, config } = options;
  const [first = ""] = paths;
  if (state !== undefined && format !== "mcpmark") throw new RepriseError("usage", "--state is only for mcpmark.");
  if (format === "jsonl" && paths.length > 1)
    throw new RepriseError("usage", "jsonl takes one file, which is one cassette.");
  const inputs = [...paths, state, config].filter((path) => path !== undefined);

  if (format === "jsonl" && isCassetteName(out)) {
    return stageOutput(options, "file", inputs, async (staged) => {
      const summary = new Summary();
      await importJsonl(first, staged, summary);
      requireSomething(summary, paths);
      if (existsSync(out)) settle(out);
      else for (const journal of ["wal", "shm", "journal"]) rmSync(`${out}-${journal}`, { force: true });
      return summary;
    });
  }
  const own = config === undefined ? {} : (await loadConfig(config)).servers;
  return stageOutput(options, "folder", inputs, async (staged) => {
    const suite = new SuiteBuilder(staged);
    try {
      if (format === "dmcp") await importDmcp(paths, suite);
      else if (format === "atlas") await importAtlas(paths, suite);
      else if (format === "mcpmark") importMcpmark(paths, suite, state);
      else if (format === "persona") await importPersona(paths, suite);
      else for (const name of await importJsonl(first, suite.paths.cassette, suite.summary)) suite.server(name);
      suite.finish(own);
      return requireSomething(suite.summary, paths);
    } finally {
      suite.close();
    }
  });
}

function requireSomething(summary: Summary, paths: readonly string[]): Summary {
  if (summary.tasks + summary.takes > 0) return summary;
  const lines = [`Nothing in ${paths.join(", ")} could be imported. Check the format.`, ...listSkipped(summary)];
  throw new RepriseError("import-empty", lines.join("\n"));
}
