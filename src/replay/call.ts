import { asObject, canonicalJson, isObject, type Json, type JsonObject, without } from "../base/json/json.ts";
import { normalArguments, type Target, targetOf } from "../mcp/tools/arguments.ts";
import { classify } from "../mcp/tools/effect.ts";
import type { Effect, ToolRule } from "../mcp/tools/rules.ts";
import { keyOrderOf } from "../mcp/tools/schema.ts";
import { isLasting, type Naming, namingsIn, subjectsOf } from "../mcp/tools/subject.ts";
import { type Ask, askOf } from "../mcp/wire/key.ts";

/** A request as the rules and the tool's schema see it. Each view is worked out on first use. */
export class Call {
  readonly ask: Ask;
  readonly rule: ToolRule;
  readonly definition: JsonObject | undefined;
  readonly effect: Effect;
  /** The arguments by which the server's reads find what this tool acts on. */
  readonly keys: ReadonlySet<string> | undefined;
  #normal: JsonObject | undefined;
  #normalKey: string | undefined;
  #target: Target | undefined;
  #targetKey: string | undefined;
  #keyOrder: string | undefined;
  #namings: Naming[] | undefined;
  #subjects: Naming[] | undefined;
  #isLasting: boolean | undefined;

  constructor(ask: Ask, definition: JsonObject | undefined, rule: ToolRule, keys?: ReadonlySet<string>) {
    this.keys = keys;
    this.ask = ask;
    this.rule = rule;
    this.definition = definition;
    this.effect = ask.tool ? classify(ask.tool, definition, rule, this.arguments).effect : "read";
  }

  get arguments(): JsonObject {
    const { tool, params } = this.ask;
    return tool ? asObject(params.arguments) : without(params, "_meta", "inputResponses", "requestState");
  }

  get schema(): JsonObject {
    return asObject(this.definition?.inputSchema);
  }

  get normal(): JsonObject {
    this.#normal ??= this.ask.tool ? normalArguments(this.arguments, this.schema, this.rule) : this.arguments;
    return this.#normal;
  }

  /** Calls with one normal key are equivalent. A write that spells out a default may set a field that another leaves. */
  get normalKey(): string {
    if (this.#normalKey === undefined) {
      const args = this.effect === "read" ? this.normal : normalArguments(this.arguments, {}, this.rule);
      const order = this.rule.ignore ? keyOrderOf(args, this.schema) : this.keyOrder;
      this.#normalKey = this.#keyWith(args, this.ask.params.inputResponses) + order;
    }
    return this.#normalKey;
  }

  /** What its key leaves out, since a key has every map sorted. */
  get keyOrder(): string {
    this.#keyOrder ??= this.ask.tool ? keyOrderOf(this.arguments, this.schema) : "";
    return this.#keyOrder;
  }

  isSameAs(other: Call): boolean {
    return this === other || (this.ask.key === other.ask.key && this.keyOrder === other.keyOrder);
  }

  get namings(): readonly Naming[] {
    this.#namings ??= namingsIn(this.ask.tool, this.arguments, this.keys);
    return this.#namings;
  }

  get subjects(): readonly Naming[] {
    this.#subjects ??= subjectsOf(this.namings);
    return this.#subjects;
  }

  get isLasting(): boolean {
    this.#isLasting ??= isLasting(this.ask.tool, this.arguments, this.subjects);
    return this.#isLasting;
  }

  /** The same request with other params, or this very one if they are equal. */
  with(params: Json): Call {
    const ask = askOf(this.ask.server, this.ask.method, asObject(params));
    return ask.key === this.ask.key ? this : new Call(ask, this.definition, this.rule, this.keys);
  }

  get target(): Target {
    const { tool } = this.ask;
    this.#target ??= tool
      ? targetOf(tool, this.normal, this.schema, this.rule, this.effect)
      : { arguments: this.normal, free: new Map() };
    return this.#target;
  }

  /** Calls with one target key are about the same thing. What a model sampled for a server is no part of it. */
  get targetKey(): string {
    if (this.#targetKey === undefined) {
      const replies = Object.entries(asObject(this.ask.params.inputResponses));
      const chosen = replies.map(([name, reply]) => [name, "role" in asObject(reply) ? "sampled" : reply]);
      this.#targetKey = this.#keyWith(this.target.arguments, Object.fromEntries(chosen));
    }
    return this.#targetKey;
  }

  #keyWith(args: JsonObject, replies: JsonObject[string]): string {
    const { server, method, tool, params } = this.ask;
    // Arguments that are no object have no normal form, and must not pass for `{}`.
    const understood = params.arguments === undefined || isObject(params.arguments) ? "arguments" : "name";
    const rest = tool
      ? without(params, "_meta", "name", understood, "inputResponses")
      : { requestState: params.requestState };
    return `${server}\n${method}\n${this.rule.sameAs ?? tool}\n${canonicalJson([args, rest, replies ?? {}])}`;
  }
}
