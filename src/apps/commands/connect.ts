import { EXIT } from "../../base/reprise-error.ts";
import { startServer } from "../../engine/start-server.ts";
import { failIfUnreachable } from "../../mcp/transport/fail-if-unreachable.ts";
import { expandVariables, mapValues } from "../../suite/config/variables.ts";
import { defineCommand } from "../cli/command.ts";
import { HEADER_OPTION, headersOf, TRANSPORT_OPTION } from "../stdio/header-flags.ts";
import { beStdioServer } from "../stdio/stdio-server.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("url", { type: "string", demandOption: true, describe: "A route of the daemon; expands ${env:NAME}" })
      .option("header", HEADER_OPTION)
      .option("transport", TRANSPORT_OPTION)
      .example("$0 connect http://127.0.0.1:7420/mcp/fs", ""),

  async run({ url, header, transport }) {
    const headers = mapValues(headersOf(header), (value) => expandVariables(value, "--header"));
    const dial = await startServer({ url: expandVariables(url, "The URL"), headers, transport });
    await beStdioServer(failIfUnreachable(dial));
    return EXIT.done;
  },
});
