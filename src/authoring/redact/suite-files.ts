import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { RepriseError } from "../../base/reprise-error.ts";
import { isRun } from "../../eval/run/run-reader.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { type Config, defineConfig, loadConfig } from "../../suite/config/config.ts";
import { isCassetteName, isJournalName, UNTRUSTED_MARK } from "../../suite/pack/entry-name.ts";
import type { PackEntry } from "../../suite/pack/manifest.ts";
import type { Source } from "../../suite/pack/open-source.ts";
import { readTasks } from "../../suite/tasks/load-tasks.ts";

export interface SuiteFile {
  /** Relative to the suite, with `/` between steps. */
  name: string;
  path: string;
  type: PackEntry["type"] | "special";
  /** Part of a folder that a sandbox copies, where every file counts as data. */
  inWorld: boolean;
}

/** What `pack` and `redact` work on. A bare cassette is a suite of one file. */
export interface SuiteFiles {
  dir: string;
  config: Config;
  tasks: TaskSpec[];
  /** In a fixed order, each folder before what it holds. */
  files: SuiteFile[];
  /** What lies in the folder but is no part of the suite, and what the suite needs from outside it. */
  leftOut: string[];
}

export async function suiteFiles({ kind, path }: Source, configPath?: string): Promise<SuiteFiles> {
  if (kind === "cassette") {
    const config = configPath === undefined ? defineConfig({}) : await loadConfig(configPath);
    const files: SuiteFile[] = [{ name: basename(path), path, type: "cassette", inWorld: false }];
    return { dir: dirname(path), config, tasks: [], files, leftOut: [] };
  }
  if (configPath !== undefined) {
    throw new RepriseError("usage", `--config is for a bare cassette. ${path} is a suite, with its own reprise.yaml.`);
  }
  const config = await loadConfig(path);
  const tasks = readTasks(path).map(({ task }) => task);
  const copies = [config, ...tasks].flatMap(({ sandbox }) => (sandbox?.copy ? nameIn(path, sandbox.copy) : []));
  const worlds = new Set(["world", ...copies]);
  const suite: SuiteFiles = { dir: path, config, tasks, files: [], leftOut: [...worlds].filter(isOutside) };

  const walk = (folder: string, inWorld: boolean): void => {
    const entries = readdirSync(join(path, folder), { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const name = posix.join(folder, entry.name);
      const file = { name, path: join(path, name), inWorld };
      if (isJournalName(name) || name === UNTRUSTED_MARK || entry.name.startsWith(".reprise-")) continue;
      const stray = /^\.|^(?:node_modules|__pycache__)$|\.pack$/.test(entry.name);
      if (!inWorld && (stray || (entry.isDirectory() && holdsOnlyRuns(file.path)))) suite.leftOut.push(name);
      else if (entry.isDirectory()) {
        suite.files.push({ ...file, type: "folder" });
        walk(name, inWorld || worlds.has(name));
      } else if (!entry.isFile()) suite.files.push({ ...file, type: "special" });
      else if (isCassetteName(name)) suite.files.push({ ...file, type: "cassette" });
      else suite.files.push({ ...file, type: statSync(file.path).mode & 0o100 ? "program" : "file" });
    }
  };
  walk("", false);
  return suite;
}

/** A path that a suite's file gives, as the name of one of its files. */
export function nameIn(dir: string, written: string): string {
  return relative(dir, resolve(dir, written)).replaceAll(sep, "/");
}

function isOutside(name: string): boolean {
  return name.split("/")[0] === "..";
}

function holdsOnlyRuns(folder: string): boolean {
  if (isRun(folder)) return true;
  const inside = readdirSync(folder, { withFileTypes: true });
  return inside.length > 0 && inside.every((entry) => entry.isDirectory() && isRun(join(folder, entry.name)));
}
