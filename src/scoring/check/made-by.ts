/** What `made_by` refers to: the values that a server invented for the calls or changes that met a checkpoint. */

import { type Json, leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { isIdName, MadeValueFinder } from "../../mcp/tools/made-values.ts";
import { fieldsOf } from "../../mcp/tools/result-fields.ts";
import { factsIn, type MadeTest } from "../task/conditions.ts";
import { succeeded, type Trace } from "./trace.ts";

export class MadeValues {
  readonly #trace: Trace;
  readonly #prompt: string;
  readonly #find: (checkpoint: string) => string[];
  readonly #byCheckpoint = new Map<string, string[]>();
  #bySeq: Map<number, string[]> | undefined;

  constructor(trace: Trace, prompt: string, find: (checkpoint: string) => string[]) {
    this.#trace = trace;
    this.#prompt = prompt;
    this.#find = find;
  }

  readonly of = (checkpoint: string): readonly string[] => {
    if (!this.#byCheckpoint.has(checkpoint)) {
      // Checkpoints that name each other in a circle find nothing here, and so end.
      this.#byCheckpoint.set(checkpoint, []);
      this.#byCheckpoint.set(checkpoint, this.#find(checkpoint));
    }
    return this.#byCheckpoint.get(checkpoint) ?? [];
  };

  readonly test: MadeTest = (checkpoint, value) => {
    const made = this.of(checkpoint);
    return [...leavesOf(value)].some(([leaf]) => {
      const text = String(leaf);
      return made.includes(text) || (/[\s/#]/.test(text) && made.some((one) => factsIn(text).holds(one)));
    });
  };

  /** The ids in a call's answer that are new. If none is, then those that the call did not give itself. */
  inAnswerTo(call: Exchange): string[] {
    this.#bySeq ??= this.#findAll();
    const made = this.#bySeq.get(call.seq) ?? [];
    if (made.length > 0) return made;
    const given = new Set(Array.from(leavesOf(call.arguments), ([leaf]) => String(leaf)));
    const ids = fieldsOf(call.result as Json).filter(({ name, path }) => isIdName(name) || path === "");
    return ids.map(({ value }) => String(value)).filter((value) => !given.has(value));
  }

  #findAll(): Map<number, string[]> {
    const [trace, finder] = [this.#trace, new MadeValueFinder(this.#prompt)];
    const found = trace.calls.map((call): [number, string[]] => {
      const { server, tool = "", arguments: args, result } = call;
      const wrote = succeeded(call) && trace.effectOfCall(call) !== "read";
      const made = finder.next({ tool, arguments: args, result, wrote, volatile: trace.ruleOf(server, tool).volatile });
      return [call.seq, made.flatMap(({ kind, value }) => (kind === "id" ? [value] : []))];
    });
    return new Map(found);
  }
}
