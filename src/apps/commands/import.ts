import { IMPORT_FORMATS, importSuite } from "../../authoring/import/import.ts";
import { FORCE_OPTION } from "../../base/files/staged-output.ts";
import { defineCommand } from "../cli/command.ts";
import { printSummary } from "../cli/print-summary.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("format", { choices: IMPORT_FORMATS, demandOption: true, describe: "What the files are" })
      .positional("paths", { type: "string", array: true, demandOption: true, describe: "Its files or folders" })
      .option("out", { type: "string", demandOption: true, requiresArg: true, describe: "The suite to make" })
      .option("state", { type: "string", requiresArg: true, describe: "For mcpmark: the folder of initial states" })
      .option("config", { type: "string", requiresArg: true, describe: "Take servers of the same name from here" })
      .option("force", FORCE_OPTION)
      .example("$0 import atlas tasks.csv --out atlas", "")
      .example("$0 import dmcp specs.jsonl traces.jsonl manifest.json --out dmcp", ""),

  async run({ format, paths, out, state, config, force }) {
    return printSummary(await importSuite(format, paths, { out, state, config, force }), out);
  },
});
