import { crc32 } from "node:zlib";
import {
  asObject,
  canonicalJson,
  isObject,
  type Json,
  type JsonObject,
  stringifyJson,
  tryParseJson,
} from "../../base/json/json.ts";
import { isToolError } from "../../mcp/wire/protocol.ts";
import { runInSandbox } from "./sandbox.ts";

/** What the clock says where there is no recording to take the time from. */
export const DEFAULT_NOW = Date.UTC(2026, 0, 1);

/** A simulator's code with the context tree that it starts from. */
export interface Program {
  code: string;
  state: Json;
  /** What its clock says, in milliseconds since 1970. */
  now: number;
}

/** A tool's result with the state that it leaves, or why the simulator gave none. */
export type Simulated = { result: JsonObject; next: Simulation } | { fault: string };

/** A simulator at one point of one take. It never changes: each call gives the next. */
export class Simulation {
  readonly #program: Program;
  /** JSON text. */
  readonly state: string;

  constructor(program: Program, state: string = stringifyJson(program.state)) {
    this.#program = program;
    this.state = state;
  }

  /** A call that returns an error changes nothing. */
  async call(tool: string, given: JsonObject): Promise<Simulated> {
    const { code, now } = this.#program;
    // The same call in the same state draws the same numbers, and a second id differs from the first.
    const seed = crc32(this.state, crc32(tool + canonicalJson(given)));
    const outcome = await runInSandbox({ code, state: this.state, tool, args: stringifyJson(given), now, seed });
    if ("fault" in outcome) return { fault: outcome.fault };
    const { state, result } = asObject(tryParseJson(outcome.output));
    if (!isObject(result) || !Array.isArray(result.content) || !result.content.every(isContentBlock)) {
      return { fault: "it did not return { state, result: { content: [{ type, ... }] } }" };
    }
    return { result, next: isToolError(result) ? this : new Simulation(this.#program, stringifyJson(state)) };
  }

  /** The simulator after a write that is known to have succeeded, or why it cannot follow. */
  async after(tool: string, args: JsonObject): Promise<Simulation | string> {
    const simulated = await this.call(tool, args);
    if ("fault" in simulated) return `it could not repeat the earlier ${tool} (${simulated.fault})`;
    return isToolError(simulated.result) ? `it refuses the earlier ${tool}, which succeeded` : simulated.next;
  }
}

function isContentBlock(block: Json): boolean {
  const { type, text } = asObject(block);
  return typeof type === "string" && (type !== "text" || typeof text === "string");
}
