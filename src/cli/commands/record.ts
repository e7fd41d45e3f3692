import { CassetteWriter } from "../../cassette/cassette-writer.ts";
import { Gate } from "../../cassette/gate.ts";
import { findSecrets, MIN_SECRET_LENGTH } from "../../cassette/secrets.ts";
import { ConnectionLog } from "../../proxy/connection-log.ts";
import { tap } from "../../proxy/tap.ts";
import { RepriseError } from "../../reprise-error.ts";
import { dialStdio } from "../../transport/stdio-upstream.ts";
import { defineCommand } from "../command.ts";
import { beStdioServer, checkServerName, exitLike } from "../stdio-server.ts";
import { warn } from "../terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("cassette", { type: "string", demandOption: true, describe: "The file to add to; made if missing" })
      .option("server", { type: "string", default: "default", describe: "The server's name in the cassette" })
      .option("take", { type: "string", describe: "Join or start the take of this name" })
      .option("world", { type: "string", describe: "Name the state in which the servers start" })
      .example("$0 record demo.cassette --server fs -- npx mcp-server-filesystem .", ""),

  async run({ cassette: path, server, take, world, rest: [command, ...args] }) {
    checkServerName(server);
    if (!command) throw new RepriseError("usage", 'Give the server\'s command after "--".');
    const { secrets, tooShort } = findSecrets({ env: process.env });
    if (tooShort.length > 0) {
      warn(
        `${tooShort.join(", ")}: under ${MIN_SECRET_LENGTH} characters, so not redacted. To redact one anyway, list it under redact.env in --config.`,
      );
    }
    const cassette = CassetteWriter.open(path, new Gate({ secrets }));
    try {
      const join = () => cassette.joinTake(server, { origin: "record", name: take, world });
      const live = dialStdio({ command, args }, (chunk) => process.stderr.write(chunk));
      return exitLike(await beStdioServer(tap(live, () => new ConnectionLog({ cassette, server, take: join }))));
    } finally {
      cassette.close();
    }
  },
});
