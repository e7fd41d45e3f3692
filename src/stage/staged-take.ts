import { messageOf, RepriseError } from "../base/reprise-error.ts";
import { type CassetteWriter, nowMicros } from "../cassette/cassette-writer.ts";
import type { Connection, Take, TakeLog } from "../cassette/records.ts";
import { OpenLinks } from "../engine/open-links.ts";
import { answerRoots } from "../engine/proxy/answer-roots.ts";
import { ConnectionLog } from "../engine/proxy/connection-log.ts";
import type { Guard } from "../engine/proxy/guard.ts";
import { hideTools } from "../engine/proxy/hide-tools.ts";
import type { Rules } from "../mcp/tools/rules.ts";
import type { Dial } from "../mcp/transport/link.ts";
import { check } from "../scoring/check/check.ts";
import type { Verdict } from "../scoring/check/verdict.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import { interventions } from "./interventions.ts";
import { silentServer } from "./silent-server.ts";
import type { SealableTake, TakeEnding, TakeRequest } from "./stage.ts";
import type { TakeSetup } from "./take-setup.ts";
import { runToolProbes } from "./tool-probes.ts";
import { ToolSet } from "./tool-set.ts";

/** Where a take is written. */
export interface Logging {
  cassette: CassetteWriter;
  take: Take;
  /** Hears of the take once it is whole. */
  sealed?(take: Take): void;
}

export interface TakeParts {
  name: string;
  request: TakeRequest;
  task: TaskSpec | undefined;
  rules: Rules;
  servers: readonly string[];
  setup: TakeSetup;
  /** Absent only for a replay that has neither a log nor a task. */
  logging: Logging | undefined;
  onWarning(text: string): void;
  onClosed(): void;
}

/** A take in progress. From the agent inward: hidden tools and roots, the log, faults, then the server or player. */
export class StagedTake implements SealableTake {
  readonly name: string;
  readonly servers: readonly string[];
  readonly live: readonly string[];
  readonly workdir: string | undefined;
  readonly task: TaskSpec | undefined;
  readonly #parts: TakeParts;
  readonly #links = new OpenLinks();
  readonly #visible: ToolSet | undefined;
  readonly #guardFor: ((server: string) => Guard) | undefined;
  #sealing: Promise<TakeLog | undefined> | undefined;

  constructor(parts: TakeParts) {
    const { request, task, servers } = parts;
    const { seed, limit, tools = task?.enabled_tools } = request;
    const faults = task?.faults ?? [];
    const visible = tools && new ToolSet(tools);
    this.#parts = parts;
    this.#visible = visible;
    this.#guardFor =
      visible || limit || faults.length > 0 ? interventions({ visible, faults, seed, limit }) : undefined;
    this.name = parts.name;
    this.task = task;
    this.live = servers.filter((server) => parts.setup.kinds.get(server) === "live");
    this.workdir = parts.setup.workdir;
    this.servers = servers.filter((server) => visible?.hasAnyOf(server) ?? true);
  }

  dial(server: string): Dial {
    if (!this.servers.includes(server)) {
      const known = this.servers.length > 0 ? `It has: ${this.servers.join(", ")}.` : "It has none at all.";
      throw new RepriseError("server-missing", `Take "${this.name}" has no server "${server}". ${known}`);
    }
    const visible = this.#visible;
    return (listener) => {
      if (this.#sealing) throw new RepriseError("take-ended", `Take "${this.name}" has ended. Open another.`);
      let dial = this.#logged(server, "agent", this.#parts.setup.guard(this.#guardFor?.(server)));
      if (visible) dial = hideTools(dial, (tool) => visible.has(`${server}.${tool}`));
      if (this.workdir !== undefined || this.#parts.task) dial = answerRoots(dial, this.workdir);
      return this.#links.track(dial)(listener);
    };
  }

  logHidden(server: string, request: Buffer, refusal: Buffer): boolean {
    const { servers, setup } = this.#parts;
    if (!servers.includes(server) || this.servers.includes(server) || this.#sealing) return false;
    if (!setup.take.log) return true;
    const log = new ConnectionLog({ ...setup.take.log, server, gate: setup.take.gate.with({}) });
    log.part("answer", refusal, log.request(request, "tools/call", nowMicros()), { served: "fault" });
    log.close();
    return true;
  }

  warn(text: string): void {
    this.#parts.onWarning(text);
  }

  async end(ending?: TakeEnding): Promise<Verdict | undefined> {
    const { task } = this.#parts;
    const log = await this.seal(ending);
    return task && log && check(log, task, { rules: this.#parts.rules });
  }

  seal(ending: TakeEnding = {}): Promise<TakeLog | undefined> {
    this.#sealing ??= this.#seal(ending).finally(() => this.#parts.onClosed());
    return this.#sealing;
  }

  /** Ends it without the probes, as the stage closes. A task that was cut short is not the agent's failure. */
  async abandon(): Promise<void> {
    await this.seal({ failure: this.#parts.task && "Reprise was stopped before the take ended" });
  }

  #logged(server: string, role: Connection["role"], guard?: Guard): Dial {
    const { setup, task } = this.#parts;
    return setup.take.connect(server, { role, guard, joinAtOnce: task !== undefined }).dial;
  }

  async #seal({ answer, failure, meta }: TakeEnding): Promise<TakeLog | undefined> {
    const { setup, logging, task, onWarning } = this.#parts;
    try {
      await this.#links.closeAll();
      if (!logging) return undefined;
      const { cassette } = logging;
      const cause = failure ?? (await this.#probe(logging, answer));
      if (cause !== undefined) cassette.addEvent(logging.take, { type: "failure", cause }, setup.take.gate);
      const take = cassette.endTake(logging.take, { answer, meta }, setup.take.gate);
      const log = task && { ...cassette.takeLog(take), secrets: setup.take.gate.values };
      if (!log?.events.some(({ type }) => type === "failure")) logging.sealed?.(take);
      return log;
    } finally {
      // The agent's work is done and scored, so a teardown that fails changes no verdict.
      await setup.close().catch((error: unknown) => onWarning(messageOf(error)));
    }
  }

  /** Resolves to the cause if the set-up failed. */
  async #probe({ cassette, take }: Logging, answer: string | undefined): Promise<string | undefined> {
    const { setup, task } = this.#parts;
    const silent = task && silentServer(cassette.exchanges(take), task, this.live);
    if (silent !== undefined) return silent;
    const conditions = task?.checkpoints.filter((checkpoint) => checkpoint.kind === "state_condition") ?? [];
    const failure = await runToolProbes(conditions, this.live, (server) => this.#logged(server, "probe"), this.workdir);
    if (failure !== undefined) return failure;
    try {
      const changes = await setup.changes(cassette.exchanges(take));
      if (changes) cassette.addEvent(take, changes, setup.take.gate);
    } catch (error) {
      if (error instanceof RepriseError) return error.message;
      throw error;
    }
    await setup.take.stopServers();
    for (const condition of conditions.filter(({ probe }) => probe.command)) {
      const outcome = await setup.commandProbe(condition, () => cassette.takeLog({ ...take, answer }));
      if (outcome) cassette.addEvent(take, outcome, setup.take.gate);
    }
    return undefined;
  }
}
