/** The values that a take's servers invented, and the checkpoint that stands for each maker. */

import { asObject, type Json } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import type { Exchange } from "../../cassette/records.ts";
import { isIdName, isUseOf, MadeValueFinder } from "../../mcp/tools/made-values.ts";
import { fieldsOf, isUnder, TOKEN } from "../../mcp/tools/result-fields.ts";
import { creates } from "../../scoring/check/call-target.ts";
import type { Sources } from "./sources.ts";
import type { Ids } from "./task-id.ts";

type Maker = Exchange | Change;

interface Made {
  value: string;
  name: string;
  /** Absent where no checkpoint stands for it: a read, or a local call that left no key behind. */
  maker?: Maker;
}

export class MadeValues {
  readonly #byValue = new Map<string, Made>();
  readonly #creators = new Set<Exchange>();
  readonly #idOf = new Map<Maker, string>();
  readonly #ids: Ids;

  /** `writes` are the calls that get checkpoints. */
  constructor(sources: Sources, writes: readonly Exchange[], changes: readonly Change[], ids: Ids) {
    this.#ids = ids;
    const { trace, prompt, calls } = sources;
    const [finder, judged] = [new MadeValueFinder(prompt.plain), new Set(writes)];
    for (const call of calls) {
      const { server, tool = "", arguments: args, result } = call;
      const wrote = trace.effectOfCall(call) !== "read";
      const { volatile } = trace.ruleOf(server, tool);
      for (const { value, name, kind, path } of finder.next({ tool, arguments: args, result, wrote, volatile })) {
        // An update that answers with the whole thing lists what that held all along.
        if (kind === "id" && path.includes("[") && !creates(tool) && !isUnder(path, volatile) && echoesTarget(call))
          continue;
        if (!this.#byValue.has(value))
          this.#byValue.set(value, { value, name, ...(judged.has(call) && { maker: call }) });
        if (kind === "id") this.#creators.add(call);
      }
    }
    for (const change of changes) {
      for (const name of change.op === "added" ? (change.made ?? []) : []) {
        const value = String(asObject(change.after)[name]);
        const isKey = change.target.endsWith(`/${value}`) ? !change.target.startsWith("git:") : name === "hash";
        if (isKey && !prompt.holds(value)) this.#byValue.set(value, { value, name, maker: change });
      }
    }
  }

  /** A checkpoint's id is settled when it is first asked for, by its own checkpoint or by one that refers to it. */
  idOf(maker: Maker): string {
    const name =
      "target" in maker
        ? maker.target
            .replace(/^\w+:|\/~.*/g, "")
            .split("/")
            .slice(-2)
            .join(" ")
        : maker.tool;
    const id = this.#idOf.get(maker) ?? this.#ids.next(name ?? "");
    this.#idOf.set(maker, id);
    return id;
  }

  /** For a maker that repeats another, and so shares its checkpoint. */
  share(maker: Maker, id: string): void {
    this.#idOf.set(maker, id);
  }

  creates(call: Exchange): boolean {
    return this.#creators.has(call);
  }

  /** Whether a piece of text is a made value. A short number could be anything, so it never counts as one. */
  isMade(text: string): boolean {
    const made = this.#byValue.get(text);
    return made !== undefined && isUseOf(made, "", text);
  }

  /** The matcher for an argument or field that holds a value which another call or change made. */
  matcherFor(name: string, value: Json, user: Maker): { made_by: string } | { facts: [] } | undefined {
    const made = this.#byValue.get(String(value));
    if (!made || made.maker === user || !isUseOf(made, name, value)) return undefined;
    if (made.maker && "seq" in made.maker && "seq" in user && made.maker.seq > user.seq) return undefined;
    return made.maker ? { made_by: this.idOf(made.maker) } : { facts: [] };
  }

  /** The id of the checkpoint whose made value a text mentions. */
  mentionedIn(text: string): string | undefined {
    const makers = (text.match(TOKEN) ?? []).map((token) => this.isMade(token) && this.#byValue.get(token)?.maker);
    const maker = makers.find(Boolean);
    return maker ? this.idOf(maker) : undefined;
  }
}

function echoesTarget({ arguments: args, result }: Exchange): boolean {
  return fieldsOf(result).some(
    ({ name, path, value }) => isIdName(name) && !path.includes("[") && Object.values(args).includes(value),
  );
}
