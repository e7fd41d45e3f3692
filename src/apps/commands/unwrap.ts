import { unwrapFile } from "../../suite/agent-config/wrap-file.ts";
import { defineCommand } from "../cli/command.ts";
import { warn } from "../terminal/terminal.ts";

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
