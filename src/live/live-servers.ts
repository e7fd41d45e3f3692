import { asString, type JsonObject } from "../base/json/json.ts";
import { isDiallable } from "../engine/dial-server.ts";
import { type LogTarget, OpenTake } from "../engine/open-take.ts";
import { listItems } from "../mcp/client/list-pages.ts";
import { groupOf, type Rules } from "../mcp/tools/rules.ts";
import type { Call } from "../replay/call.ts";
import type { Config } from "../suite/config/config.ts";
import { gateFor } from "../suite/config/config-gate.ts";
import { needsSandbox, type SandboxPlan } from "../suite/sandbox/sandbox-plan.ts";
import { type Answer, LiveConnection } from "./live-connection.ts";
import type { Pace } from "./pace.ts";
import { objectionTo, objectionToTool } from "./permission.ts";

/** What stays the same from one use of the live servers to the next. */
export interface Setting {
  config: Config;
  rules: Rules;
  plan: SandboxPlan | undefined;
  pace: Pace;
  /** Those of the client to stand in for. */
  capabilitiesFor(server: string): JsonObject;
}

/** Completes "It was not sent: ...". */
export interface Withheld {
  objection: string;
}

/** State that a server shares with one that is not reset is not reset either. */
export function isReset({ plan, rules }: Pick<Setting, "plan" | "rules">, server: string): boolean {
  return groupOf(rules, server).every((member) => plan?.servers.includes(member));
}

export function objectionIn(setting: Setting, call: Call): string | undefined {
  const { server } = call.ask;
  if (!isDiallable(setting.config, server)) return `${setting.config.path} has no command or url for ${server}`;
  return objectionTo(call, { reset: isReset(setting, server), sandboxed: usesPlan(setting, server) });
}

function usesPlan({ plan, config }: Setting, server: string): boolean {
  return plan !== undefined && (plan.servers.includes(server) || needsSandbox(config.servers[server] ?? {}));
}

/** The config's servers in one fresh sandbox. Each starts when it is first asked, and is sent only what it may be. */
export class LiveServers {
  readonly #setting: Setting;
  readonly #take: OpenTake;
  readonly #connections = new Map<string, LiveConnection>();
  readonly #tools = new Map<string, Map<string, JsonObject>>();

  constructor(setting: Setting, log?: LogTarget) {
    this.#setting = setting;
    this.#take = new OpenTake(gateFor(setting.config), log);
  }

  async ask(call: Call): Promise<Answer | Withheld> {
    const { server, method, params, tool } = call.ask;
    let objection = objectionIn(this.#setting, call);
    if (!objection && tool && !isReset(this.#setting, server)) {
      objection = objectionToTool(call, (await this.tools(server)).get(tool));
    }
    return objection ? { objection } : this.#request(server, method, params);
  }

  /** The tools that a server offers today, by name. */
  async tools(server: string): Promise<ReadonlyMap<string, JsonObject>> {
    const known = this.#tools.get(server);
    if (known) return known;
    const listed = await listItems("tools", async (cursor) => {
      const { body, failed } = await this.#request(server, "tools/list", { cursor });
      return failed ? undefined : body;
    });
    const tools = new Map(listed.map((tool) => [asString(tool.name) ?? "", tool]));
    this.#tools.set(server, tools);
    return tools;
  }

  /** Stops the servers, then clears the sandbox, whatever fails. Rejects with the first failure. */
  async close(): Promise<void> {
    const closed = await Promise.allSettled([...this.#connections.values()].map((connection) => connection.close()));
    await this.#take.close();
    for (const outcome of closed) if (outcome.status === "rejected") throw outcome.reason;
  }

  async #request(server: string, method: string, params: JsonObject): Promise<Answer> {
    await this.#setting.pace.admit(server, isReset(this.#setting, server));
    return (this.#connections.get(server) ?? (await this.#connect(server))).request(method, params);
  }

  async #connect(server: string): Promise<LiveConnection> {
    const { config, plan } = this.#setting;
    const take = this.#take;
    const sandbox = plan && usesPlan(this.#setting, server) ? await take.useSandbox(plan) : undefined;
    const capabilities = this.#setting.capabilitiesFor(server);
    const connection = new LiveConnection({ take, config, server, sandbox, capabilities });
    await connection.open();
    this.#connections.set(server, connection);
    return connection;
  }
}
