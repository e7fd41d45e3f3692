import { chmodSync, existsSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { writeError } from "../../base/files/staged-output.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { type Item, Restorer, readContents } from "../../cassette/contents.ts";
import type { Rewrite } from "../../mcp/secrets/encodings.ts";
import type { Source } from "../../suite/pack/open-source.ts";
import { rewriteBinary, uncleanable } from "./binary-file.ts";
import { beginRedaction, commitRedaction, endRedaction, type Plan } from "./commit.ts";
import { CONFIG_FILE, rewriteConfigText } from "./config-file.ts";
import { withVariables } from "./config-literals.ts";
import { inOrder, rewriteItem } from "./rewrite-item.ts";
import { SecretScan } from "./secret-scan.ts";
import { inUse, settle } from "./settle.ts";
import { isSqliteFile, textsInSqlite } from "./sqlite-file.ts";
import { StandIns } from "./stand-ins.ts";
import { brokenTasks } from "./still-passing.ts";
import { type SuiteFile, type SuiteFiles, suiteFiles } from "./suite-files.ts";
import { readTextFile, rewriteFileText } from "./text-file.ts";

export interface RedactOptions {
  /** Replace personal data too, these names included. */
  personal?: { names: readonly string[] };
  /** Go on although a task would no longer pass. */
  force?: boolean;
  /** For a bare cassette. */
  config?: string;
}

export interface Redaction {
  /** Placeholders written, without repeats. */
  secrets: Set<string>;
  /** The variables that the config now asks for, in place of values that it spelled out. */
  variables: Set<string>;
  personal: StandIns["counts"] | undefined;
  /** Files other than cassettes, which are always written afresh. */
  changed: string[];
  /** Binary files that hold what should go. */
  uncleaned: string[];
  /** Tasks whose reference take passed before and does not now. */
  broken: string[];
  leftOut: string[];
}

export async function redact(given: Source, options: RedactOptions = {}): Promise<Redaction> {
  if (!given.writable) {
    throw new RepriseError(
      "read-only",
      'A pack or the shipped suite cannot be changed. Make a copy with "reprise unpack".',
    );
  }
  if (given.kind === "cassette") CassetteReader.open(given.path).close();
  const source = given.kind === "cassette" ? { ...given, path: realpathSync(given.path) } : given;
  let staging: string | undefined;
  try {
    staging = beginRedaction(source);
    return await stage(await suiteFiles(source, options.config), staging, options);
  } catch (error) {
    throw writeError(given.path, error);
  } finally {
    if (staging) endRedaction(staging);
  }
}

async function stage(suite: SuiteFiles, staging: string, options: RedactOptions): Promise<Redaction> {
  const cassettes = suite.files.filter(({ type }) => type === "cassette");
  for (const { path } of cassettes) settle(path);
  const stamps = cassettes.map(({ path }) => stampOf(path));
  const standIns = options.personal && new StandIns(options.personal.names);
  const [secrets, variables] = [new Set<string>(), new Set<string>()];
  const hide = await (await survey(suite, standIns)).finish((placeholder) => secrets.add(placeholder));
  const rewrite: Rewrite = standIns ? (text) => standIns.replace(hide(text)) : hide;

  const staged = new Map<SuiteFile, string>();
  const binaries: SuiteFile[] = [];
  for (const file of suite.files) {
    const path = join(staging, String(staged.size));
    if (file.type === "cassette") rewriteCassette(file.path, path, hide, standIns?.replace);
    else if (file.type === "file" || file.type === "program") {
      const content = readTextFile(file.path);
      if (content) {
        const text = rewriteSuiteFile(suite, file.name, content.text, rewrite, variables);
        if (text === content.text) continue;
        writeFileSync(path, content.encode(text), { flush: true });
      } else {
        const isRewritten = await rewriteBinary(file, path, rewrite);
        binaries.push(isRewritten ? { ...file, path } : file);
        if (!isRewritten) continue;
      }
    } else continue;
    chmodSync(path, statSync(file.path).mode & 0o777);
    staged.set(file, path);
  }

  const broken = brokenTasks(suite, staged);
  if (broken.length > 0 && !options.force) {
    const cause = "A checkpoint that quotes only part of a replaced value no longer matches";
    const message = `Nothing was changed, since these tasks would no longer pass: ${broken.join(", ")}.\n${cause}. Mend it, or add --force.`;
    throw new RepriseError("redact-breaks-tasks", message, EXIT.failed);
  }
  const plan: Plan = [...staged].map(([{ name }, path]) => [posix.join(basename(staging), basename(path)), name]);
  const renames = renamesOf(suite, rewrite);
  const changed = [
    ...[...staged.keys()].filter(({ type }) => type !== "cassette").map(({ name }) => name),
    ...renames.map(([name]) => name),
  ];
  const links = suite.files.filter(({ type }) => type === "special").map(({ name }) => `${name} (a link)`);
  const leftOut = [...suite.leftOut, ...links];
  const redaction = { secrets: new Set(secrets), variables, personal: standIns?.counts, broken, leftOut };
  const uncleaned = await uncleanable(binaries, rewrite);
  for (const [index, { path }] of cassettes.entries()) if (stampOf(path) !== stamps[index]) throw inUse(path);
  commitRedaction(staging, [...plan, ...renames]);
  return { ...redaction, changed: [...new Set(changed.map(rewrite))], uncleaned: uncleaned.map(rewrite) };
}

/** The first pass: a secret that is recognised in one place is then removed from all. */
async function survey({ config, tasks, files }: SuiteFiles, standIns: StandIns | undefined): Promise<SecretScan> {
  const scan = new SecretScan(config, tasks);
  scan.doubtConfig();
  for (const file of files) {
    await scan.file(file);
    standIns?.learn(file.name);
    for (const item of file.type === "cassette" ? readContents(file.path) : []) {
      await scan.item(file.name, item);
      if (standIns) rewriteItem(item, standIns.learn);
    }
    if (!standIns || (file.type !== "file" && file.type !== "program")) continue;
    const content = readTextFile(file.path);
    if (content) rewriteFileText(file.name, content.text, standIns.learn);
    else if (isSqliteFile(file.path)) for (const text of textsInSqlite(file.path)) standIns.learn(text);
  }
  return scan;
}

/** Into a new file, so that no free page, index or journal keeps what was replaced. */
function rewriteCassette(from: string, to: string, hide: Rewrite, standIn: Rewrite | undefined): void {
  const restorer = new Restorer(to, (problem) => new RepriseError("cassette-damaged", `${from}: ${problem}.`));
  try {
    for (const item of readContents(from)) {
      const safe: Item = rewriteItem(item, hide);
      if ("message" in safe && "message" in item && safe.message.bytes !== item.message.bytes) {
        safe.message.note = { ...safe.message.note, redacted: true };
      }
      restorer.add(inOrder(standIn ? rewriteItem(safe, standIn) : safe));
    }
    restorer.commit();
  } finally {
    restorer.close();
  }
}

function rewriteSuiteFile(
  { config }: SuiteFiles,
  name: string,
  text: string,
  rewrite: Rewrite,
  variables: Set<string>,
): string {
  return name === CONFIG_FILE
    ? rewriteConfigText(config, withVariables(config, text, variables), inConfig(rewrite))
    : rewriteFileText(name, text, rewrite);
}

/** A config asks the environment for what it used to spell out, so that it can still go live. */
function inConfig(rewrite: Rewrite): Rewrite {
  const variable = (name: string): string => `\${env:${name.replace(/\W/g, "_").toUpperCase()}}`;
  return (text) => rewrite(text).replace(/\$\{secret:([^}]+)\}/g, (_, name: string) => variable(name));
}

/** What a folder holds comes before the folder, so that each name is still right when its turn comes. */
function renamesOf({ dir, files }: SuiteFiles, rewrite: Rewrite): Plan {
  const claimed = new Set<string>();
  return files.toReversed().flatMap(({ name, type }): Plan => {
    const renamed = posix.join(posix.dirname(name), rewrite(posix.basename(name)));
    if (renamed === name || type === "cassette" || /^(?:reprise\.yaml|tasks|world|simulators)$/.test(name)) return [];
    const isFree = !claimed.has(renamed) && !existsSync(join(dir, renamed));
    claimed.add(renamed);
    if (isFree) return [[name, renamed]];
    throw new RepriseError(
      "output-exists",
      `Nothing was changed, since two files would be named ${renamed}. Rename one of them.`,
    );
  });
}

function stampOf(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return `${size} ${mtimeMs} ${existsSync(`${path}-wal`)}`;
}
