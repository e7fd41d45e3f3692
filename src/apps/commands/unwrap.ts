import { unwrapFile } from "../../agent-config/wrap-file.ts";
import { defineCommand } from "../command.ts";
import { warn } from "../terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("config", { type: "string", demandOption: true, describe: "A config that wrap changed" })
      .example("$0 unwrap .mcp.json", ""),

  run({ config }) {
    warn(unwrapFile(config));
    return undefined;
  },
});
