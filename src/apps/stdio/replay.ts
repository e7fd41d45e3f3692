import { statSync } from "node:fs";
import { resolve } from "node:path";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { CassetteWriter } from "../../cassette/cassette-writer.ts";
import { lookupOf } from "../../cassette/lookup.ts";
import { OpenTake } from "../../engine/open-take.ts";
import { type PlayerOptions, player } from "../../engine/proxy/player.ts";
import { followLog } from "../../engine/proxy/shared-take.ts";
import { simulatorFallback } from "../../engine/simulator/fallback.ts";
import { groupOf } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { isMiss } from "../../mcp/wire/served.ts";
import { REPLAY_WORKDIR } from "../../mcp/wire/workdir.ts";
import { Histories, Library } from "../../replay/library.ts";
import { suitePaths } from "../../suite/config/suite-paths.ts";
import { openSource, type Source } from "../../suite/pack/open-source.ts";
import { warn } from "../terminal/terminal.ts";
import { loadSettings } from "./settings.ts";
import { beStdioServer, leaveSoon } from "./stdio-server.ts";

export interface ReplayOptions {
  cassette: string;
  server?: string;
  from?: string;
  log?: string;
  take?: string;
  config?: string;
  workdir?: string;
  strict?: boolean;
  /** The server's command, which `wrap` leaves after `--`. It is never started. */
  rest: string[];
}

/** Answers on this process's stdio from a cassette, suite or pack. Resolves to the exit code. */
export async function replay(options: ReplayOptions): Promise<number> {
  const { log } = options;
  if (options.take !== undefined && !log) {
    throw new RepriseError("usage", "--take needs --log, since processes share a take through the log.");
  }
  const source = await openSource(options.cassette);
  let cassette: CassetteReader | undefined;
  try {
    cassette = CassetteReader.open(source.cassette);
    cassette.holdReads();
    if (log && isSameFile(log, source.cassette)) {
      throw new RepriseError("usage", "--log must be another file than the cassette, which replay never changes.");
    }
    const misses = await serve(source, cassette, options);
    if (misses === 0) return EXIT.done;
    const next = log ? `"reprise show ${log}" says why.` : "Add --log FILE to learn why.";
    warn(`${misses} call${misses === 1 ? "" : "s"} had no recorded answer. ${next}`);
    return EXIT.inconclusive;
  } finally {
    cassette?.close();
    source.close();
    leaveSoon();
  }
}

/** Resolves to the number of calls that missed. */
async function serve(source: Source, cassette: CassetteReader, options: ReplayOptions): Promise<number> {
  const { strict } = options;
  const settings = await loadSettings(
    options.config ?? (source.kind === "suite" ? source.path : undefined),
    options.rest,
  );
  const server = chooseServer(cassette, options.server);
  if (!options.log && groupOf(settings.rules, server).length > 1) {
    throw new RepriseError(
      "usage",
      `"${server}" is in shared_state, which needs --log: processes share a history through the log.`,
    );
  }
  const from = options.from === undefined ? undefined : cassette.take(options.from);
  const histories = new Histories(new Library(lookupOf(cassette), settings.rules), from);
  const workdir = options.workdir ? resolve(options.workdir) : cassette.sandboxed ? REPLAY_WORKDIR : undefined;
  const take = new OpenTake(settings.gate.with({ workdirs: workdir ? [workdir] : [] }));
  const folder = source.kind === "suite" ? source.path : settings.config?.dir;
  const fallback = folder && !strict ? simulatorFallback(suitePaths(folder).simulators) : undefined;
  let misses = 0;
  const onServed: PlayerOptions["onServed"] = ({ ask }, { served }) => {
    if (isMiss(served) && isCall(ask.method)) misses++;
  };
  take.backends.set(server, {
    dial: (gate) => player({ server, histories, gate, workdir, strict, fallback, onServed }),
  });
  const log = options.log ? CassetteWriter.open(options.log, take.gate) : undefined;
  const meta = { cassette: options.cassette, from: from?.name, rules: settings.written };
  take.log = log && { cassette: log, take: () => log.joinTake(server, { origin: "replay", name: options.take, meta }) };
  try {
    await beStdioServer(take.connect(server, { follow: (connection) => followLog(connection, histories) }).dial);
    return misses;
  } finally {
    log?.close();
  }
}

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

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
