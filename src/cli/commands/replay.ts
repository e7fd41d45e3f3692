import { resolve } from "node:path";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { shelfOf } from "../../cassette/cassette-shelf.ts";
import { CassetteWriter } from "../../cassette/cassette-writer.ts";
import { Gate } from "../../cassette/gate.ts";
import { findSecrets } from "../../cassette/secrets.ts";
import { ConnectionLog } from "../../proxy/connection-log.ts";
import { player } from "../../proxy/player.ts";
import { followLog } from "../../proxy/shared-take.ts";
import { tap } from "../../proxy/tap.ts";
import { Histories, Library } from "../../replay/library.ts";
import { EXIT, RepriseError } from "../../reprise-error.ts";
import { isCall } from "../../wire/protocol.ts";
import { REPLAY_WORKDIR } from "../../wire/workdir.ts";
import { defineCommand } from "../command.ts";
import { beStdioServer } from "../stdio-server.ts";
import { warn } from "../terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("cassette", { type: "string", demandOption: true, describe: "The recording; never changed" })
      .option("server", { type: "string", describe: "Which of its servers to be", defaultDescription: "the only one" })
      .option("from", { type: "string", describe: "Serve this take's world", defaultDescription: "the newest" })
      .option("log", { type: "string", describe: "Write what is served here, for check and show" })
      .option("take", { type: "string", describe: "Join or start the take of this name in the log" })
      .option("workdir", {
        type: "string",
        describe: "What the agent sees for ${workdir}",
        defaultDescription: REPLAY_WORKDIR,
      })
      .option("strict", { type: "boolean", describe: "Miss instead of approximating" })
      .example("$0 replay demo.cassette --server fs --log run.cassette", ""),

  async run(options) {
    if (options.take !== undefined && !options.log) {
      throw new RepriseError("usage", "--take needs --log, since processes share a take through the log.");
    }
    if (options.log && resolve(options.log) === resolve(options.cassette)) {
      throw new RepriseError("usage", "--log must be another file than the cassette, which replay never changes.");
    }
    const cassette = CassetteReader.open(options.cassette);
    let log: CassetteWriter | undefined;
    try {
      const server = chooseServer(cassette, options.server);
      const from = options.from === undefined ? undefined : cassette.take(options.from);
      const histories = new Histories(new Library(shelfOf(cassette)), from);
      const workdir = options.workdir ?? (cassette.sandboxed ? REPLAY_WORKDIR : undefined);
      const gate = new Gate({ secrets: findSecrets({ env: process.env }).secrets, workdirs: workdir ? [workdir] : [] });
      let misses = 0;
      let dial = player({
        server,
        histories,
        gate,
        workdir,
        strict: options.strict,
        onServed({ ask }, { served }) {
          if (served === "miss" && isCall(ask.method)) misses++;
        },
      });
      if (options.log) {
        const writer = CassetteWriter.open(options.log, gate);
        log = writer;
        const take = () =>
          writer.joinTake(server, { origin: "replay", name: options.take, meta: { from: from?.name } });
        const connection = new ConnectionLog({ cassette: writer, server, gate, take });
        dial = tap(dial, () => connection, { synchronize: followLog(connection, histories) });
      }
      await beStdioServer(dial);
      if (misses === 0) return EXIT.done;
      const next = options.log ? `"reprise show ${options.log}" says why.` : "Add --log FILE to learn why.";
      warn(`${misses} call${misses === 1 ? "" : "s"} had no recorded answer. ${next}`);
      return EXIT.inconclusive;
    } finally {
      log?.close();
      cassette.close();
    }
  },
});

function chooseServer(cassette: CassetteReader, wanted: string | undefined): string {
  const servers = cassette.servers();
  const server = wanted ?? (servers.length === 1 ? servers[0] : servers.find((name) => name === "default"));
  if (server !== undefined && servers.includes(server)) return server;
  if (servers.length === 0)
    throw new RepriseError("cassette-empty", `${cassette.path} holds no recording. Record into it first.`);
  const problem = wanted === undefined ? "has several servers" : `has no server "${wanted}"`;
  throw new RepriseError(
    "server-missing",
    `${cassette.path} ${problem}. Give --server with one of: ${servers.join(", ")}.`,
  );
}
