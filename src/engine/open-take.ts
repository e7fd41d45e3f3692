import { RepriseError } from "../base/reprise-error.ts";
import type { CassetteWriter } from "../cassette/cassette-writer.ts";
import type { Connection, Take } from "../cassette/records.ts";
import type { Gate } from "../mcp/secrets/gate.ts";
import type { Dial } from "../mcp/transport/link.ts";
import type { Sandbox } from "../suite/sandbox/sandbox.ts";
import type { SandboxPlan } from "../suite/sandbox/sandbox-plan.ts";
import { ConnectionLog } from "./proxy/connection-log.ts";
import { type Guard, guarded } from "./proxy/guard.ts";
import { type TapOptions, tap } from "./proxy/tap.ts";

/** What answers for one server in a take: the live server, the cassette, or the cassette with a live fallback. */
export interface Backend {
  /** `gate` is the connection's own, which also stands between it and the log. */
  dial(gate: Gate, role?: Connection["role"]): Dial;
  /** Stops what it keeps running between connections. */
  close?(): Promise<void>;
  /** The spellings of the folder that it works in, where they are not the take's. */
  workdirs?: readonly string[];
}

/** Where a take is written. `take` finds or starts it, and is called at the first message that counts. */
export interface LogTarget {
  cassette: CassetteWriter;
  take(): Take;
}

export interface ConnectOptions extends Pick<TapOptions, "onAnswer"> {
  role?: Connection["role"];
  guard?: Guard;
  /** Joins the take before the first message, so that a server which dies at once leaves its failure in the log. */
  joinAtOnce?: boolean;
  /** Makes the tap's `synchronize` for a connection's log. */
  follow?(log: ConnectionLog): TapOptions["synchronize"];
}

/**
 * A take in progress. It owns its sandbox, its redaction gate, its log, and the backend of each server. Every command
 * that talks to a server or replays one opens such a take, and differs only in the backends that it sets.
 */
export class OpenTake {
  readonly backends = new Map<string, Backend>();
  gate: Gate;
  /** Without one, nothing is written. */
  log: LogTarget | undefined;
  sandbox: Sandbox | undefined;
  /** What that sandbox was made from. */
  plan: SandboxPlan | undefined;

  constructor(gate: Gate, log?: LogTarget) {
    this.gate = gate;
    this.log = log;
  }

  /** Makes the take's sandbox, unless it has one. The code is loaded here, since most stdio takes need none. */
  async useSandbox(plan: SandboxPlan): Promise<Sandbox> {
    this.plan = plan;
    this.sandbox ??= await (await import("../suite/sandbox/sandbox.ts")).openSandbox(plan);
    return this.sandbox;
  }

  /** The way for one connection to a server. From the client inward: the log, the guard, then the backend. */
  connect(server: string, options: ConnectOptions = {}): { dial: Dial; gate: Gate } {
    const { role, guard, joinAtOnce, follow, onAnswer } = options;
    const backend = this.backends.get(server);
    if (!backend) throw new RepriseError("server-missing", `This take has no server "${server}".`);
    const gate = this.gate.with({ workdirs: backend.workdirs });
    const served = guard ? guarded(backend.dial(gate, role), guard) : backend.dial(gate, role);
    const target = this.log;
    if (!target) return { dial: served, gate };
    const dial: Dial = (listener) => {
      const log = new ConnectionLog({ ...target, server, gate, role });
      if (joinAtOnce) log.join();
      return tap(served, () => log, { onAnswer, synchronize: follow?.(log) })(listener);
    };
    return { dial, gate };
  }

  async stopServers(): Promise<void> {
    await Promise.all([...this.backends.values()].map((backend) => backend.close?.()));
  }

  /** Clears the sandbox. Its connections must have closed first. Rejects if the teardown fails. */
  async close(): Promise<void> {
    await this.stopServers();
    await this.sandbox?.close();
  }
}
