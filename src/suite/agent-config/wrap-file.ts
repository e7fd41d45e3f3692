import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { clearLeftovers } from "../../base/files/leftovers.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { asObject } from "../../base/json/json.ts";
import { PACKAGE_ROOT } from "../../base/package-root.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { openConfigFile } from "./config-file.ts";
import { launcherFor, logOf, type WrapOptions } from "./launcher.ts";
import { type ServerEntry, TABLE_NAMES, urlKeyOf } from "./server-entries.ts";
import { unwrapText, wrapText } from "./wrap.ts";

/** Gives what to tell the user, a line each. */
export function wrapFile(path: string, options: WrapOptions & { out?: string }): string[] {
  const launch = launcherFor(options);
  const out = options.out ?? path;
  if ([path, out].some((config) => resolve(config) === resolve(options.cassette))) {
    throw new RepriseError("usage", "--cassette must be another file than the config.");
  }
  if (/\.ya?ml$/i.test(path)) {
    throw new RepriseError(
      "usage",
      `wrap edits an agent's JSON or TOML config. For a reprise.yaml, use "reprise serve".`,
    );
  }
  const file = openConfigFile(path, readBytes(path));
  const { text, entries, skipped } = wrapText(file.syntax, file.text, launch, options.mode);
  const remarks = skipped.map(({ name, reason }) => `Left "${name}" alone: ${reason}.`);
  if (entries.length === 0) {
    const problem = `${path} has no server to wrap: none with a command or a URL under ${TABLE_NAMES}.`;
    throw new RepriseError("no-servers", [...remarks, problem].join("\n"));
  }
  remarks.push(...unusedFlags(options));
  if (options.mode === "replay") remarks.push(...unrecorded(options.cassette, entries));
  else
    remarks.push(
      ...entries
        .filter(usesOAuth)
        .map(
          ({ name }) =>
            `The agent's own login to "${name}" cannot pass through Reprise. Run "reprise login" with its URL.`,
        ),
    );
  for (const { name, server } of entries)
    if (name !== server) remarks.push(`In the cassette, "${name}" is "${server}".`);
  if (/[\\/]_npx[\\/]/.test(PACKAGE_ROOT)) {
    remarks.push("The config now points into npx's cache, which npm may clear. Install mcp-reprise and wrap again.");
  }
  // A copy holds the same credentials as the original, so it is no more readable.
  writeAtomically(out, file.encode(text), { mode: statSync(path).mode & (out === path ? 0o777 : 0o666) });
  const doing =
    options.mode === "record"
      ? `records ${namesOf(entries)} into ${options.cassette}`
      : `replays ${namesOf(entries)} from ${options.cassette} and logs to ${logOf(options)}`;
  return [...remarks, `${out} now ${doing}. Restart the agent.`];
}

export function unwrapFile(path: string): string {
  const file = openConfigFile(path, readBytes(path));
  // A wrap that was killed changed nothing, but may have left its copy of the config.
  clearLeftovers(dirname(realpathSync(path)));
  const { text, entries } = unwrapText(file.syntax, file.text);
  if (entries.length === 0) return `${path} is not wrapped.`;
  writeAtomically(path, file.encode(text));
  return `${path} reaches ${namesOf(entries)} directly again. Restart the agent.`;
}

/** They are no mistake: a script gives both modes the same flags. */
function unusedFlags({ mode, log, world }: WrapOptions): string[] {
  if (mode === "record") return log === undefined ? [] : ["--log is unused: while recording, the cassette is the log."];
  return world === undefined ? [] : ["--world is unused: replay serves the world of the newest take."];
}

/** Such servers are wrapped all the same: in replay, nothing may go live. */
function unrecorded(path: string, entries: readonly ServerEntry[]): string[] {
  if (!existsSync(path)) return [`${path} does not exist yet, so no server will start until it does.`];
  const cassette = CassetteReader.open(path);
  try {
    const recorded = cassette.servers();
    const missing = entries.filter(({ server, isDisabled }) => !isDisabled && !recorded.includes(server));
    return missing.length ? [`${path} holds no recording of ${namesOf(missing)}, which will not start.`] : [];
  } finally {
    cassette.close();
  }
}

function usesOAuth({ fields }: ServerEntry): boolean {
  return urlKeyOf(fields) !== undefined && Boolean(fields.oauth) && asObject(fields.oauth).enabled !== false;
}

function namesOf(entries: readonly ServerEntry[]): string {
  return [...new Set(entries.map(({ name }) => name))].join(", ");
}
