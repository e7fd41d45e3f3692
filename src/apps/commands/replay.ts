import { REPLAY_WORKDIR } from "../../mcp/wire/workdir.ts";
import { defineCommand } from "../cli/command.ts";
import { replay } from "../stdio/replay.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("cassette", {
        type: "string",
        demandOption: true,
        describe: "A cassette, suite or pack; never changed",
      })
      .option("server", { type: "string", describe: "Which of its servers to be", defaultDescription: "the only one" })
      .option("from", { type: "string", describe: "Serve this take's world", defaultDescription: "the newest" })
      .option("log", { type: "string", describe: "Write what is served here, for check and show" })
      .option("take", { type: "string", describe: "Join or start the take of this name in the log" })
      .option("config", { type: "string", describe: "A reprise.yaml with rules for matching" })
      .option("workdir", {
        type: "string",
        describe: "What the agent sees for ${workdir}",
        defaultDescription: REPLAY_WORKDIR,
      })
      .option("strict", { type: "boolean", describe: "Miss instead of approximating or simulating" })
      .example("$0 replay demo.cassette --server fs --log run.cassette", ""),
  run: replay,
});
