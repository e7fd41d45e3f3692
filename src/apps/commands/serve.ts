import { DEFAULT_LIMITS } from "../../mcp/http/limits.ts";
import { LOCAL_OPTION, MODES } from "../../stage/mode.ts";
import { TRUST_OPTION } from "../../suite/pack/trust.ts";
import { defineCommand } from "../cli/command.ts";
import { serve } from "../cli/serve.ts";
import { HEADER_OPTION, TRANSPORT_OPTION } from "../stdio/header-flags.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("source", { type: "string", demandOption: true, describe: "A cassette, a suite or a pack" })
      .option("mode", {
        choices: MODES,
        demandOption: true,
        describe: "Answer from the cassette, go live on a miss, or relay to live servers with or without recording",
      })
      .option("port", { type: "number", default: 0, defaultDescription: "any free one", describe: "Where to listen" })
      .option("host", { type: "string", default: "127.0.0.1", describe: "Off loopback, every route needs the token" })
      .option("config", { type: "string", describe: "reprise.yaml or an agent's config" })
      .option("server", { type: "string", describe: "Serve only this one; or the name for --url or the command" })
      .option("url", { type: "string", describe: "A live server to add, instead of a command after --" })
      .option("header", HEADER_OPTION)
      .option("transport", TRANSPORT_OPTION)
      .option("take", { type: "string", describe: "Name the first take of the bare routes" })
      .option("world", { type: "string", describe: "Name the state in which the servers start (record)" })
      .option("read-only", { type: "boolean", describe: "Refuse every tool that is not known to be a read (record)" })
      .option("from", { type: "string", describe: "Serve this take's world", defaultDescription: "the newest" })
      .option("log", { type: "string", describe: "Write what is served here, for check and show" })
      .option("workdir", { type: "string", describe: "The folder that ${workdir} stands for" })
      .option("strict", { type: "boolean", describe: "Miss instead of approximating" })
      .option("local", LOCAL_OPTION)
      .option("trust", TRUST_OPTION)
      .option("until-eof", { type: "boolean", describe: "Also stop when stdin closes, as when the parent is killed" })
      .option("max-body", {
        type: "number",
        default: DEFAULT_LIMITS.maxBodyBytes / 2 ** 20,
        describe: "The largest message from a client, in MiB",
      })
      .option("idle-timeout", {
        type: "number",
        default: DEFAULT_LIMITS.idleMs / 1000,
        describe: "End a session with no connection open after this many seconds",
      })
      .option("max-sessions", {
        type: "number",
        default: DEFAULT_LIMITS.maxSessions,
        describe: "Sessions on one route of one take",
      })
      .example("$0 serve demo.cassette --mode record --config .mcp.json --port 7420", "")
      .example("$0 serve starter --mode replay --log run.cassette", ""),
  run: serve,
});
