import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileError } from "../../base/files/file-error.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { asString } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { type CassetteReader, readCassette } from "../../cassette/cassette-reader.ts";
import { CassetteWriter } from "../../cassette/cassette-writer.ts";
import { copyRows, copyTake } from "../../cassette/copy.ts";
import { lookupOf } from "../../cassette/lookup.ts";
import { classify } from "../../mcp/tools/effect.ts";
import { ruleFor } from "../../mcp/tools/rules.ts";
import { Library } from "../../replay/library.ts";
import { type Config, defineConfig, rulesOf } from "../../suite/config/config.ts";
import { gateFor } from "../../suite/config/config-gate.ts";
import { configText } from "../../suite/config/config-text.ts";
import { suitePaths } from "../../suite/config/suite-paths.ts";
import { adoptConfig } from "./adopt-config.ts";
import { databaseNotes } from "./database-notes.ts";
import { intoSandbox } from "./into-sandbox.ts";

export interface Beginnings {
  config?: Config;
  cassette?: string;
  /** The folder that becomes `world/`. */
  copy?: string;
}

export interface Started {
  local: string[];
  /** What was made, relative to the suite's folder. */
  files: string[];
  /** What the user still has to do, in sentences. */
  notes: string[];
}

const SERVERS_HINT = `# servers:
#   fs: { command: npx, args: [-y, "@modelcontextprotocol/server-filesystem", "\${workdir}"] }
`;
const SANDBOX_HINT = `
# To give each attempt fresh files, put them in world/, write "\${workdir}" where a
# server's args name their folder, and add:
# sandbox: { copy: world, local: [SERVER] }
# "reprise init --copy DIR" does all that.
# Takes that name the real folder still replay, but must be recorded again to be widened.
`;

/** Starts a suite from any of its beginnings, or none. It changes none of them, and overwrites nothing. */
export function initSuite(dir: string, { config: source, cassette, copy }: Beginnings): Started {
  const paths = suitePaths(dir);
  const given = source ?? defineConfig({});
  const sandboxed = copy === undefined ? { config: given, notes: [] } : intoSandbox(given, copy, dir);
  const { config, copies, notes } = adoptConfig(sandboxed.config, resolve(dir));
  notes.push(...sandboxed.notes, ...databaseNotes(sandboxed.config));
  config.unrecorded_writes ??= "assume";
  // A config that lies in the suite's folder already has no world to bring along.
  if (copy !== undefined && config.sandbox && config.sandbox.copy !== "world") {
    copies.push({ from: realpathSync(copy), to: paths.world });
    config.sandbox = { ...config.sandbox, copy: "world" };
  }
  const copied = cassette !== undefined && resolve(cassette) !== resolve(paths.cassette);
  const targets = [paths.config, ...(copied ? [paths.cassette] : []), ...copies.map(({ to }) => to)];
  const taken = targets.find((path) => existsSync(path));
  if (taken)
    throw new RepriseError(
      "suite-exists",
      `${taken} exists already, and init overwrites nothing. Give another folder.`,
    );
  if (existsSync(dir) && !statSync(dir).isDirectory())
    throw new RepriseError("usage", `${dir} is a file, and a suite is a folder.`);

  const recorded = cassette === undefined ? undefined : readCassette(cassette, (reader) => survey(reader, config));
  for (const name of recorded?.servers.filter((server) => !Object.hasOwn(config.servers, server)) ?? []) {
    config.servers[name] = {};
    notes.push(`Server "${name}" can be replayed. To widen or record it, give it a command or url in reprise.yaml.`);
  }
  const unknown = (recorded?.unknown ?? []).map((tool) => `#   ${JSON.stringify(tool)}: { effect: write }\n`).join("");
  const text = [
    Object.keys(config.servers).length > 0 ? "" : SERVERS_HINT,
    configText(config),
    config.sandbox ? "" : SANDBOX_HINT,
    unknown && `\n# Nothing says whether these tools read or write. Say so for each, under tools:\n${unknown}`,
  ];
  try {
    mkdirSync(paths.tasks, { recursive: true });
    for (const { from, to } of copies)
      cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    if (copied) copyCassette(cassette, paths.cassette, source ?? config);
    writeAtomically(paths.config, text.join(""));
  } catch (error) {
    for (const path of targets) rmSync(path, { recursive: true, force: true });
    throw fileError("write", dir, error);
  }
  return {
    files: [...targets, join(paths.tasks, "/")].map((path) => relative(dir, path) + (path.endsWith("/") ? "/" : "")),
    notes,
    local: config.sandbox?.local ?? [],
  };
}

/** The cassette's servers, and the tools of theirs whose class is unknown. */
function survey(cassette: CassetteReader, config: Config): { servers: string[]; unknown: string[] } {
  const library = new Library(lookupOf(cassette), rulesOf(config));
  const servers = cassette.servers();
  const unknown = servers.flatMap((server) =>
    library
      .world(server)
      .catalog(server)
      .all()
      .flatMap(({ definition }) => {
        const tool = asString(definition.name) ?? "";
        return classify(tool, definition, ruleFor(library.rules, server, tool)).effect === "unknown"
          ? [`${server}.${tool}`]
          : [];
      }),
  );
  return { servers, unknown };
}

/** Message by message, so that a recorder may still be at work on the original and the config's secrets stay out. */
function copyCassette(from: string, to: string, config: Config): void {
  const copy = CassetteWriter.open(to, gateFor(config));
  try {
    readCassette(from, (original) => {
      copyRows(original, original.rows({ id: 0 }), copy, { id: 0 });
      for (const take of original.takes()) copyTake(original, take, copy);
    });
  } finally {
    copy.close();
  }
}
