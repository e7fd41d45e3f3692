import { TRUST_OPTION } from "../../suite/pack/trust.ts";
import { defineCommand } from "../cli/command.ts";
import { HEADER_OPTION, TRANSPORT_OPTION } from "../stdio/header-flags.ts";
import { record } from "../stdio/record.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("cassette", { type: "string", demandOption: true, describe: "The file to add to; made if missing" })
      .option("server", {
        type: "string",
        describe: "The server's name in the cassette",
        defaultDescription: "default",
      })
      .option("take", { type: "string", describe: "Join or start the take of this name" })
      .option("world", { type: "string", describe: "Name the state in which the servers start" })
      .option("config", { type: "string", describe: "reprise.yaml or an agent's config; may supply the server" })
      .option("read-only", { type: "boolean", describe: "Refuse every tool that is not known to be a read" })
      .option("workdir", { type: "string", describe: "Store this folder as ${workdir}, to replay anywhere" })
      .option("url", { type: "string", describe: "A remote server, instead of a command" })
      .option("url-env", { type: "string", describe: "The same, from this variable", conflicts: "url" })
      .option("header", HEADER_OPTION)
      .option("header-env", {
        type: "string",
        array: true,
        nargs: 1,
        describe: "Name=VARIABLE: a header from a variable",
      })
      .option("transport", TRANSPORT_OPTION)
      .option("trust", TRUST_OPTION)
      .example("$0 record demo.cassette --server fs -- npx -y @modelcontextprotocol/server-filesystem .", "")
      .example(
        "$0 record demo.cassette --url https://example.com/mcp --header 'Authorization: Bearer ${env:TOKEN}'",
        "",
      ),
  run: record,
});
