import { cpSync, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { parseEntry } from "../../base/document/document.ts";
import { fileError } from "../../base/files/file-error.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { asArray, asObject, asString } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { readSavedText } from "../../base/table/read-table.ts";
import type { SandboxSpec } from "../../suite/config/config.ts";
import { LAUNCHER, LAUNCHER_TEXT } from "./mcpmark-launcher.ts";
import { SERVICES } from "./mcpmark-services.ts";
import { plainFileName } from "./plain-file-name.ts";
import type { SuiteBuilder } from "./suite-builder.ts";
import { BadRow } from "./summary.ts";

const LAUNCH = [process.platform === "win32" ? "python" : "python3", LAUNCHER];

/** MCPMark's task folders. `state` holds the initial states that MCPMark distributes apart. */
export function importMcpmark(paths: readonly string[], suite: SuiteBuilder, state: string | undefined): void {
  if (state !== undefined && !isFolder(state))
    throw new RepriseError("usage", `--state needs a folder, and ${state} is none.`);
  const folders = new Map(paths.flatMap(taskFolders).map((folder) => [realpathSync(folder), folder]));
  const copies = new Set<string>();
  for (const [real, file] of folders) suite.summary.attempt({ file }, () => importTask(real, suite, state, copies));
  writeAtomically(join(suite.paths.dir, LAUNCHER), LAUNCHER_TEXT);
}

/** Links are not followed: two services are links to a third. */
function taskFolders(path: string): string[] {
  try {
    const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    if (entries.some(({ name }) => name === "description.md" || name === "verify.py")) return [path];
    const inner = entries.filter((entry) => entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name));
    return inner.flatMap(({ name }) => taskFolders(join(path, name)));
  } catch (error) {
    throw fileError("read", path, error);
  }
}

function importTask(folder: string, suite: SuiteBuilder, state: string | undefined, copies: Set<string>): void {
  const lacking = ["description.md", "verify.py"].find((name) => !existsSync(join(folder, name)));
  if (lacking) throw new BadRow(`it has no ${lacking}.`);
  const metaFile = join(folder, "meta.json");
  const meta = existsSync(metaFile) ? asObject(parseEntry(metaFile, readBytes(metaFile)).value) : {};
  const steps = folder.split(sep);
  const serviceAt = [4, 3].map((up) => steps.length - up).find((at) => SERVICES.has(steps[at] ?? "")) ?? -1;
  const name = steps[serviceAt] ?? asString(asArray(meta.mcp)[0]) ?? "";
  const service = SERVICES.get(name);
  if (!service)
    throw new BadRow(`neither its path nor its meta.json names a service (${[...SERVICES.keys()].join(", ")}).`);

  const category = asString(meta.category_id) ?? basename(dirname(folder));
  const key = `${category}__${asString(meta.task_id) ?? basename(folder)}`;
  const level = steps.slice(-3, -2).find((step) => step === "standard" || step === "easy");
  // A probe that reads the messages cannot be reused in replay, so only those that do are given them.
  const readsMessages = readSavedText(join(folder, "verify.py")).includes("MCP_MESSAGES");
  const briefing = service.briefing?.({ category, stateUrl: asString(asObject(meta.meta_data).stateUrl) }) ?? {};
  const env = { ...service.env, ...briefing.env, ...(readsMessages && { MCP_MESSAGES: "${messages}" }) };
  const own = `verifiers/${name}/${plainFileName(category)}/${plainFileName(basename(folder), copies)}`;
  const description = readSavedText(join(folder, "description.md")).trim();
  const command = [...LAUNCH, "run", `${own}/verify.py`, ...(briefing.args ?? service.args ?? [])];
  const task = suite.define(
    { file: folder },
    {
      task_id: suite.hasTask(key) ? [name, level, key].filter(Boolean).join("__") : key,
      prompt: description && briefing.opening ? `${briefing.opening}\n\n${description}` : description,
      category,
      tags: [...new Set([name, level, meta.difficulty, ...asArray(meta.tags)])].filter(
        (tag) => typeof tag === "string",
      ),
      servers_used: [service.server],
      enabled_tools: [`${service.server}.*`],
      checkpoints: [{ checkpoint_id: "verify", kind: "state_condition", probe: { command, env } }],
      provenance: { benchmark: "MCPMark", author: meta.author, created_at: meta.created_at },
    },
  );

  if (briefing.note) suite.summary.lose(briefing.note);
  const { dir } = suite.paths;
  copyInto(folder, join(dir, own));
  // Scripts import modules that lie beside their task's folder, and the package `tasks.utils`.
  for (const module of readdirSync(dirname(folder)).filter((file) => file.endsWith(".py"))) {
    copyInto(join(dirname(folder), module), join(dir, dirname(own), module));
  }
  const utils = join(steps.slice(0, serviceAt).join(sep), "utils");
  if (serviceAt > 0 && isFolder(utils)) copyInto(utils, join(dir, "verifiers/tasks/utils"));
  suite.servers.set(suite.server(service.server), service.config);
  suite.save({ ...task, sandbox: sandboxOf(name, plainFileName(category), own, suite, state) });
}

function sandboxOf(
  service: string,
  category: string,
  own: string,
  { paths, summary }: SuiteBuilder,
  state: string | undefined,
): SandboxSpec {
  const bring = (name: string): boolean => {
    const found = (state === undefined ? [] : [join(state, service, name), join(state, name)]).find(existsSync);
    if (found) copyInto(found, join(paths.dir, "world", service, name));
    return found !== undefined;
  };
  if (service === "filesystem") {
    const copy = `world/filesystem/${category}`;
    if (!bring(category)) summary.lose(`Tasks that cannot start until ${copy} holds their files (see --state)`);
    return { copy, servers: [service], local: [service] };
  }
  if (service === "postgres") {
    const script = `${own}/prepare_environment.py`;
    let source = ["template", category];
    if (bring(`${category}.backup`)) source = ["backup", `world/postgres/${category}.backup`];
    else if (existsSync(join(paths.dir, script))) source = ["script", script];
    else summary.lose(`Tasks that need a database "${category}" to clone, or ${category}.backup in --state`);
    const setup = [
      ...LAUNCH,
      "create-database",
      "${sandbox_id}",
      ...source,
      ...(usesRoles(join(paths.dir, own)) ? ["alone"] : []),
    ];
    return { setup, teardown: [...LAUNCH, "drop-database", "${sandbox_id}"], servers: [service], local: [service] };
  }
  if (service !== "playwright") summary.lose(`Tasks on ${service}, whose state you must set up and reset yourself`);
  return { servers: [] };
}

/** Roles belong to the whole PostgreSQL server, so two attempts that use them would see each other's. */
function usesRoles(folder: string): boolean {
  const files = readdirSync(folder).filter((name) => /\.(?:py|md)$/.test(name));
  return files.some((name) =>
    /\b(?:(?:CREATE|SET) +(?:ROLE|USER)|pg_roles|pg_user)\b/i.test(readSavedText(join(folder, name))),
  );
}

/** Some tasks sort files by date, so times are kept. What is there already came from the same place. */
function copyInto(from: string, to: string): void {
  if (existsSync(to)) return;
  const filter = (path: string): boolean => basename(path) !== "__pycache__";
  cpSync(realpathSync(from), to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, filter });
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}
