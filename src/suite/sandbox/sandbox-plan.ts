import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { canonicalJson, type Json } from "../../base/json/json.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { resetSuffix } from "../../replay/partial-reset.ts";
import type { StateSource } from "../../scoring/task/sandbox-spec.ts";
import type { Config, SandboxSpec, ServerConfig } from "../config/config.ts";
import { gateFor } from "../config/config-gate.ts";
import { usesSandbox } from "../config/variables.ts";
import { localProblem } from "./local-servers.ts";
import { describeFiles, hashFile } from "./world-files.ts";

/** All that is known of a sandbox before one is made. */
export interface SandboxPlan {
  /** Where each hook or source runs: the folder of the config, or of the suite if a task gave it. */
  dirs: Record<"setup" | "teardown" | "state", string>;
  /** An absolute path. */
  copy: string | undefined;
  setup: readonly string[] | undefined;
  teardown: readonly string[] | undefined;
  /** The servers that it resets. */
  servers: readonly string[];
  /** Those among them that run for real in every mode. */
  local: readonly string[];
  /** Two sandboxes can be in use at once, since each local server names `${workdir}` or `${sandbox_id}`. */
  isPrivate: boolean;
  ignore: readonly string[];
  state: Readonly<Record<string, StateSource>>;
  /**
   * `sandbox-STATE-COMMANDS`: a hash of its files and hooks, then one of the commands of the servers that it resets.
   * If those are not all of the config's, a third part says which they are.
   */
  world: string;
  /** Takes the config's secrets out of a hook's output. */
  hide(text: string): string;
}

/** `suiteDir` is set where a config from elsewhere stands in for a suite's own. Its tasks' paths start there. */
export type SuiteConfig = Config & { suiteDir?: string };

const plans = new WeakMap<Config, Map<string, SandboxPlan>>();

/** Undefined if the config has no sandbox and no server asks for one. `own` is a task's, whose fields win. */
export function planSandbox(config: SuiteConfig, own?: SandboxSpec): SandboxPlan | undefined {
  const reset = resetServersOf(config, own);
  if (!config.sandbox && !own && reset.length === 0) return undefined;
  const given = Object.entries(own ?? {}).filter(([, value]) => value !== undefined);
  const spec: SandboxSpec = { ...config.sandbox, ...Object.fromEntries(given) };
  const known = plans.get(config) ?? new Map<string, SandboxPlan>();
  const dirOf = (field: keyof SandboxSpec): string => (own?.[field] && config.suiteDir) || config.dir;
  const dirs = { copy: dirOf("copy"), setup: dirOf("setup"), teardown: dirOf("teardown"), state: dirOf("state") };
  const key = canonicalJson([spec, dirs]);
  const plan = known.get(key) ?? newPlan(config, spec, reset, dirs);
  plans.set(config, known.set(key, plan));
  return plan;
}

/** The servers that a task's sandbox resets. */
export function resetServersOf({ servers, sandbox }: Config, own?: SandboxSpec): string[] {
  return own?.servers ?? sandbox?.servers ?? Object.keys(servers).filter((name) => needsSandbox(servers[name] ?? {}));
}

/** The part of a sandbox's world that names its files and hooks. Undefined for any other world. */
export function stateOf(world: string): string | undefined {
  return /^sandbox-([0-9a-f]{12})-/.exec(world)?.[1];
}

export function needsSandbox({
  command = "",
  args = [],
  env = {},
  cwd = "",
  url = "",
  headers = {},
}: ServerConfig): boolean {
  return [command, ...args, ...Object.values(env), cwd, url, ...Object.values(headers)].some(usesSandbox);
}

function newPlan(
  config: Config,
  spec: SandboxSpec,
  servers: readonly string[],
  dirs: SandboxPlan["dirs"] & { copy: string },
): SandboxPlan {
  const { path, servers: all } = config;
  const unknown = servers.find((name) => !Object.hasOwn(all, name));
  if (unknown !== undefined) {
    throw new RepriseError("sandbox-server", `sandbox.servers names "${unknown}", which is no server of ${path}.`);
  }
  const { local = [], ignore = [], state: sources = {} } = spec;
  const problem = localProblem(config, spec, servers);
  if (problem) throw new RepriseError("sandbox-local", `${path}: ${problem}`);
  const isPrivate = local.every((name) => needsSandbox(all[name] ?? {}));
  const copy = spec.copy === undefined ? undefined : resolve(dirs.copy, spec.copy);
  if (copy !== undefined && !statSync(copy, { throwIfNoEntry: false })?.isDirectory()) {
    const message = `sandbox.copy needs a folder, and ${copy} is none. Make it, or change ${path}.`;
    throw new RepriseError("sandbox-copy", message, EXIT.setup);
  }
  const [setup, teardown] = [spec.setup, spec.teardown].map((words) => (words?.length ? words : undefined));
  const hooks = (["setup", "teardown"] as const).map((hook) =>
    (spec[hook] ?? []).map((word) => [word, scriptHash(dirs[hook], word)]),
  );
  const state = hashOf([copy === undefined ? [] : [...describeFiles(copy)], hooks]);
  const commands = hashOf(
    [...servers].sort().map((name) => {
      const { command, args = [], env = {}, cwd, url } = all[name] ?? {};
      return { name, command, args, env, cwd, url };
    }),
  );
  const hide = (text: string): string => gateFor(config).passText(text);
  const partial = Object.keys(all).every((name) => servers.includes(name)) ? "" : resetSuffix(servers);
  const world = `sandbox-${state}-${commands}${partial}`;
  return { dirs, copy, setup, teardown, servers, local, isPrivate, ignore, state: sources, world, hide };
}

/** A hook's word may name a script or its data in the suite, and then the content counts too. */
function scriptHash(dir: string, word: string): string | null {
  try {
    return !isAbsolute(word) && statSync(resolve(dir, word)).isFile() ? hashFile(resolve(dir, word)) : null;
  } catch {
    return null;
  }
}

function hashOf(value: Json): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex").slice(0, 12);
}
