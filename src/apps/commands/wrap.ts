import { wrapFile } from "../../suite/agent-config/wrap-file.ts";
import { defineCommand } from "../cli/command.ts";
import { warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("config", { type: "string", demandOption: true, describe: "The agent's MCP config, JSON or TOML" })
      .option("mode", {
        choices: ["record", "replay"] as const,
        demandOption: true,
        describe: "What the servers become",
      })
      .option("cassette", { type: "string", demandOption: true, describe: "The file to record into or replay from" })
      .option("log", { type: "string", describe: "Where replay logs", defaultDescription: "NAME.log.cassette" })
      .option("take", { type: "string", describe: "Put every run in the take of this name" })
      .option("world", { type: "string", describe: "Name the state in which the servers start" })
      .option("rules", { type: "string", describe: "A reprise.yaml whose tools and redact sections apply" })
      .option("out", { type: "string", describe: "Write here and leave the config alone" })
      .example("$0 wrap .mcp.json --mode record --cassette demo.cassette", ""),

  async run(options) {
    // A fault in it would otherwise show only as servers that do not start.
    if (options.rules !== undefined) await (await import("../../suite/config/config.ts")).loadConfig(options.rules);
    for (const line of wrapFile(options.config, options)) warn(line);
    return undefined;
  },
});
