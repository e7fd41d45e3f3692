import { existsSync } from "node:fs";
import { leavesOf, parseJson, stringifyJson } from "../../base/json/json.ts";
import { plain } from "../../base/plain-text.ts";
import { loadConfig, type SandboxSpec } from "../config/config.ts";
import { suitePaths } from "../config/suite-paths.ts";
import { readTasks } from "../tasks/load-tasks.ts";
import { isCassetteName } from "./entry-name.ts";

/** Everything that a suite or config would do on this machine if it went live, a line each, with nothing expanded. */
export async function powersOf(path: string): Promise<string[]> {
  if (isCassetteName(path)) return [];
  const config = await loadConfig(path);
  const folder = suitePaths(config.dir).tasks;
  const tasks = existsSync(folder) ? readTasks(folder).map(({ task }) => task) : [];
  const powers = new Set<string>();
  const addHooks = (sandbox: SandboxSpec | undefined): void => {
    if (sandbox?.copy) powers.add(`copy the folder ${quoted(sandbox.copy)}`);
    for (const hook of [sandbox?.setup, sandbox?.teardown]) if (hook?.length) powers.add(`run the hook: ${line(hook)}`);
    for (const [name, { command, postgres }] of Object.entries(sandbox?.state ?? {})) {
      if (command) powers.add(`run the state source ${name}: ${line(command)}`);
      if (postgres) powers.add(`read the database ${name}: ${line([postgres])}`);
    }
  };
  for (const [name, { command, args = [], env, cwd, url, headers }] of Object.entries(config.servers)) {
    if (command) powers.add(`start server ${name}${cwd ? ` in ${quoted(cwd)}` : ""}: ${line([command, ...args], env)}`);
    if (url) powers.add(`connect to server ${name}: ${line([url], headers)}`);
  }
  addHooks(config.sandbox);
  for (const task of tasks) {
    addHooks(task.sandbox);
    for (const checkpoint of task.checkpoints) {
      const { command, env } = checkpoint.kind === "state_condition" ? checkpoint.probe : {};
      if (command) powers.add(`run the verifier: ${line(command, env)}`);
    }
  }
  const variables = new Set<string>();
  for (const [leaf] of leavesOf(parseJson(stringifyJson([config, tasks])))) {
    for (const [, name = ""] of String(leaf).matchAll(/\$\{env:([^}:]+)/g)) variables.add(name);
  }
  if (variables.size > 0) powers.add(`read your environment: ${[...variables].join(", ")}`);
  return [...powers].map(plain);
}

/** Variables are shown too, since one such as NODE_OPTIONS runs code as surely as the command does. */
function line(words: readonly string[], settings: Record<string, string> = {}): string {
  const assigned = Object.entries(settings).map(([name, value]) => `${quoted(name)}=${quoted(value)}`);
  return [...assigned, ...words.map(quoted)].join(" ");
}

function quoted(word: string): string {
  return /^[\w@%+=:,./${}-]+$/.test(word) ? word : JSON.stringify(word);
}
