import { EXPORT_FORMATS, exportSource } from "../../authoring/export/export.ts";
import { FORCE_OPTION } from "../../base/files/staged-output.ts";
import { openSource } from "../../suite/pack/open-source.ts";
import { defineCommand } from "../cli/command.ts";
import { printSummary } from "../cli/print-summary.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("format", { choices: EXPORT_FORMATS, demandOption: true, describe: "What to write" })
      .positional("path", { type: "string", demandOption: true, describe: "A suite, pack, cassette or log" })
      .option("out", { type: "string", demandOption: true, requiresArg: true, describe: "A file; for dmcp, a folder" })
      .option("config", { type: "string", requiresArg: true, describe: "For a bare cassette: which values are secret" })
      .option("force", FORCE_OPTION)
      .example("$0 export jsonl demo.cassette --out demo.jsonl", "")
      .example("$0 export dmcp my-suite --out for-dmcp", ""),

  async run({ format, path, out, config, force }) {
    const source = await openSource(path);
    return printSummary(await exportSource(format, source, { out, config, force }).finally(source.close), out);
  },
});
