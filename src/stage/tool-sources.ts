import { asObject, mapStrings, stringifyJson } from "../base/json/json.ts";
import { messageOf, RepriseError } from "../base/reprise-error.ts";
import type { OpenTake } from "../engine/open-take.ts";
import type { Guard } from "../engine/proxy/guard.ts";
import { Caller } from "../mcp/client/caller.ts";
import { isToolError, textOf } from "../mcp/wire/protocol.ts";
import type { StateSource } from "../scoring/task/sandbox-spec.ts";
import type { SandboxPlan } from "../suite/sandbox/sandbox-plan.ts";
import { unreadable } from "../suite/state/comparison.ts";
import { parseAlike } from "../suite/state/records.ts";
import type { ToolAnswers } from "../suite/state/watch-state.ts";

/** The state sources that are tools. Each is asked of the process that serves the agent, and none of it is logged. */
export class ToolSources {
  readonly #take: OpenTake;
  readonly #sources: [name: string, source: StateSource][];
  /** What they said before the agent's first call, or why one could not. */
  #before: Promise<string[] | RepriseError> | undefined;
  #settled = false;

  constructor(take: OpenTake, state: SandboxPlan["state"]) {
    this.#take = take;
    this.#sources = Object.entries(state).filter(([, source]) => source.server_id !== undefined);
  }

  /** Holds the agent's first calls, to any server, until the sources have been read. */
  guard(inner: Guard | undefined): Guard | undefined {
    if (this.#sources.length === 0) return inner;
    return (tool, args) => (this.#settled ? inner?.(tool, args) : this.#first().then(() => inner?.(tool, args)));
  }

  async answers(): Promise<ToolAnswers> {
    const before = await this.#first();
    if (before instanceof RepriseError) throw before;
    const after = await this.#askAll();
    return new Map(this.#sources.map(([name], index) => [name, [before[index] ?? "", after[index] ?? ""]]));
  }

  #first(): Promise<string[] | RepriseError> {
    this.#before ??= this.#askAll()
      .catch((error: RepriseError) => error)
      .finally(() => {
        this.#settled = true;
      });
    return this.#before;
  }

  async #askAll(): Promise<string[]> {
    const texts: string[] = [];
    for (const [name, source] of this.#sources) {
      texts.push(
        await this.#ask(source).catch((error: unknown) => Promise.reject(unreadable(`"${name}"`, messageOf(error)))),
      );
    }
    return texts;
  }

  async #ask({ server_id = "", tool_name = "", arguments: args = {} }: StateSource): Promise<string> {
    const { backends, gate, sandbox } = this.#take;
    const backend = backends.get(server_id);
    if (!backend || !sandbox) throw new Error(`the server "${server_id}" is not running`);
    const caller = await Caller.connect(backend.dial(gate, "probe"));
    try {
      const { result, error } = await caller.callTool(tool_name, asObject(mapStrings(args, sandbox.expand)));
      const text = textOf(result);
      if (error !== undefined || isToolError(result))
        throw new Error(`${tool_name} failed: ${asObject(error).message ?? text}`);
      // Some servers wrap their JSON text in a string of the structured content, so the text is tried first.
      const { structuredContent } = asObject(result);
      return structuredContent === undefined || (text !== "" && parseAlike([text]))
        ? text
        : stringifyJson(structuredContent);
    } finally {
      await caller.close();
    }
  }
}
