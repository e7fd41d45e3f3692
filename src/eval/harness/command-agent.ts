import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { PACKAGE_ROOT } from "../../base/package-root.ts";
import type { Gate } from "../../mcp/secrets/gate.ts";
import type { Secret } from "../../mcp/secrets/secrets.ts";
import { type Daemon, startDaemon } from "../../stage/daemon/daemon.ts";
import type { Stage } from "../../stage/stage.ts";
import { mapValues } from "../../suite/config/variables.ts";
import type { Sandbox } from "../../suite/sandbox/sandbox.ts";
import type { Agent, AgentResult, Assignment } from "./agent.ts";
import { readOutput } from "./agent-output.ts";
import { runAgentProcess } from "./agent-process.ts";
import type { Transport } from "./choices.ts";
import { anchored, type CommandLine, filledIn, PLACEHOLDER, parseCommandLine, secretsIn } from "./command-line.ts";
import { type Entries, knownAgent, type Preset, presetFor } from "./presets.ts";
import { openScratch } from "./scratch.ts";

const STDERR_KEPT = 2000;
/** These name the folder that Reprise was started in or its command line, and so the way to the tasks. */
const TELLTALE = /^(?:OLDPWD|INIT_CWD|_|npm_(?:package_json|lifecycle_script|config_local_prefix))$/;

interface Opened {
  daemon: Daemon;
  scratch: Sandbox;
  gate: Gate;
}

/** Any command as the agent. It reaches its take through the run's one daemon. */
export class CommandAgent implements Agent {
  readonly name: string;
  readonly settings: JsonObject;
  readonly secrets: readonly Secret[];
  readonly #line: CommandLine;
  readonly #preset: Preset | undefined;
  readonly #transport: Transport;
  readonly #env: NodeJS.ProcessEnv;
  #opened: Opened | undefined;
  #folders = 0;

  constructor(text: string, transport?: Transport) {
    const { env, words } = parseCommandLine(text);
    this.#preset = presetFor({ env, words });
    this.#transport = transport ?? this.#preset?.transport ?? "http";
    const [command = "", ...args] = words;
    const program = /[/\\]/.test(command) ? resolve(command) : command;
    this.#line = {
      env: { ...this.#preset?.env, ...mapValues(env, anchored) },
      words: [program, ...args.map(anchored)],
    };
    this.#env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !TELLTALE.test(name)));
    // An entry such as node_modules/.bin would mean nothing in the agent's folder.
    this.#env.PATH &&= this.#env.PATH.split(delimiter)
      .map((entry) => resolve(entry))
      .join(delimiter);
    Object.assign(this.#env, loopbackUnproxied(this.#env));
    this.name = nameOf(words);
    this.secrets = secretsIn({ env, words });
    this.settings = {
      command: [...Object.entries(env).map((pair) => pair.join("=")), ...words],
      transport: this.#transport,
    };
  }

  async open(stage: Stage, gate: Gate): Promise<void> {
    const scratch = await openScratch();
    this.#opened = { scratch, gate, daemon: await startDaemon(stage) };
  }

  async attempt(assignment: Assignment): Promise<AgentResult> {
    const { daemon, scratch, gate } = this.#opened as Opened;
    const folder = join(scratch.workdir, String(++this.#folders));
    const exposed = daemon.expose(assignment.take);
    try {
      const servers = this.#entries(exposed.config.mcpServers);
      const { cause, stdout, stderr } = await this.#run(assignment, folder, servers, `${exposed.url}/mcp`);
      const said = gate.passText(stripVTControlCharacters(stderr)).trim().slice(-STDERR_KEPT);
      const { answer, failure } = readOutput(stdout, knownAgent(this.#line)?.output);
      const result = { answer, meta: said ? { stderr: said } : {} };
      if (failure !== undefined) {
        const error = `The agent's model failed: ${gate.passText(failure).slice(0, STDERR_KEPT)}`;
        return { ...result, ended: "error", error };
      }
      if (cause === undefined) return result;
      return { ...result, ended: "exit", error: `The agent ${cause}.${said && ` Its stderr ended with: ${said}`}` };
    } finally {
      await exposed.retire();
      try {
        rmSync(folder, { recursive: true, force: true });
      } catch {
        // What the agent locked goes with the whole scratch folder, which is removed more firmly.
      }
    }
  }

  async close(): Promise<void> {
    await this.#opened?.daemon.close();
    await this.#opened?.scratch.close();
  }

  #entries(http: Readonly<Record<string, { type: "http"; url: string }>>): Entries {
    if (this.#transport === "http") return http;
    const connect = [join(PACKAGE_ROOT, "bin", "reprise.js"), "connect"];
    return Object.fromEntries(
      Object.entries(http).map(([name, { url }]) => [name, { command: process.execPath, args: [...connect, url] }]),
    );
  }

  #run(
    { taskId, attempt, prompt, signal }: Assignment,
    folder: string,
    servers: Entries,
    url: string,
  ): ReturnType<typeof runAgentProcess> {
    const preset = this.#preset;
    const cwd = join(folder, "agent");
    const config = preset?.configPath ? join(cwd, preset.configPath) : join(folder, "mcp.json");
    const values = { prompt, prompt_file: join(folder, "prompt.txt"), mcp_config: config, mcp_url: url };
    mkdirSync(preset?.configPath ? dirname(config) : cwd, { recursive: true, mode: 0o700 });
    writeFileSync(values.prompt_file, prompt);
    writeFileSync(config, stringifyJson(preset?.config?.(servers) ?? { mcpServers: servers }, 2));
    const fill = (word: string): string => filledIn(word, values);
    const [command = "", ...extra] = this.#line.words;
    const env = {
      ...this.#env,
      PWD: cwd,
      REPRISE_PROMPT_FILE: values.prompt_file,
      REPRISE_MCP_CONFIG: config,
      REPRISE_MCP_URL: url,
      REPRISE_TASK_ID: taskId,
      REPRISE_ATTEMPT: String(attempt),
      ...mapValues(this.#line.env, fill),
    };
    const args = (preset?.args(extra, servers) ?? extra).map(fill);
    return runAgentProcess({ command, args, env, cwd }, preset?.promptOnStdin ? prompt : undefined, signal);
  }
}

/** Many HTTP libraries send even a loopback request to the proxy, where the agent would find none of its tools. */
function loopbackUnproxied(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const exempt = env.no_proxy || env.NO_PROXY;
  if (exempt === "*" || !Object.keys(env).some((name) => /^(?:https?|all)_proxy$/i.test(name))) return {};
  const hosts = exempt ? `${exempt},127.0.0.1` : "127.0.0.1";
  return { NO_PROXY: hosts, no_proxy: hosts };
}

/** The command without its folders and placeholders: `node agent.js`. */
function nameOf(words: readonly string[]): string {
  const isFilled = (word = ""): boolean => word.search(PLACEHOLDER) !== -1;
  const kept = words.filter((word, index) => !isFilled(word) && !(word.startsWith("-") && isFilled(words[index + 1])));
  const name = kept
    .map((word, index) => (index === 0 || /^(?:\.{0,2}|[A-Za-z]:)[/\\]/.test(word) ? basename(word) : word))
    .join(" ");
  return name.replace(/\s+/g, " ");
}
