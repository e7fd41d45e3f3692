import { asArray, asObject, canonicalJson, type Json, type JsonObject } from "../base/json/json.ts";
import { type Ask, askOf } from "../mcp/wire/key.ts";
import type { Call } from "../replay/call.ts";
import { isAbsolutePath, type Lead, leadsInAnswer, leadsInArguments } from "./leads.ts";
import type { Answer } from "./live-connection.ts";
import { objectionIn } from "./live-servers.ts";
import { type Offer, toolAsk } from "./offer.ts";
import { PathSpelling, parentOf } from "./path-spelling.ts";
import type { ToolShape } from "./tool-shape.ts";
import type { Walk } from "./walk.ts";

export interface Reach {
  /** The recorded calls to start from. The reads among them are asked, and the targets of all are followed. */
  seeds: readonly Call[];
  /** Those whose targets are also read with other size limits. */
  named: readonly Call[];
  /** How many answers away from a seed a target may be. */
  depth: number;
  /** Write each path both with and without `${workdir}`. */
  everySpelling?: boolean;
  onAnswer?(call: Call, body: Json): void;
}

interface QueuedRead {
  call: Call;
  depth: number;
  tool?: ToolShape;
  named?: boolean;
  /** A variant has no variants of its own. */
  isVariant?: boolean;
}

/** One world may be endless, and must leave some of the budget to the other points of a history. */
const MAX_READS = 5000;

/** The reads around some calls at one point of a history, nearest first. */
export class Exploration {
  readonly #walk: Walk;
  readonly #offer: Offer;
  readonly #reach: Reach;
  readonly #paths: PathSpelling;
  readonly #queue: QueuedRead[] = [];
  readonly #queued = new Map<string, QueuedRead>();
  readonly #followed = new Set<string>();

  constructor(walk: Walk, offer: Offer, reach: Reach) {
    this.#walk = walk;
    this.#offer = offer;
    this.#reach = reach;
    const used = reach.seeds.flatMap(leadsInArguments).flatMap((lead) => lead.get("path") ?? []);
    this.#paths = new PathSpelling(used.map(String), { sandboxed: walk.base.reset, everyWay: !!reach.everySpelling });
  }

  async run(): Promise<void> {
    const { seeds, named, depth } = this.#reach;
    for (const { ask } of seeds) this.#add(ask, { depth: 0, tool: this.#toolOf(ask) });
    for (const tool of this.#offer.tools)
      if (tool.required.length === 0) this.#add(toolAsk(tool, tool.usual), { depth: 0, tool });
    for (const [index, call] of [...named, ...seeds].entries()) {
      const leads = leadsInArguments(call);
      for (const lead of leads) this.#follow(lead, leads[0], 0, index < named.length);
    }
    for (const ask of depth > 0 ? this.#offer.reads : []) this.#add(ask, { depth });
    for (const step of this.#queue) {
      const answer = await this.#walk.ask(step.call);
      if (!answer) continue;
      this.#reach.onAnswer?.(step.call, answer.body);
      this.#goOn(step, answer);
    }
  }

  #goOn({ call, depth, tool, named = false, isVariant }: QueuedRead, { body, failed }: Answer): void {
    if (!tool || isVariant) return;
    // An option will not mend a call that failed, but another choice for a required argument may.
    const names = failed ? tool.required : [...tool.properties.keys()];
    for (const args of tool.variants(call.arguments, names, named)) {
      this.#add(toolAsk(tool, args), { depth, tool, isVariant: true });
    }
    if (failed || depth >= this.#reach.depth) return;
    const leads = leadsInAnswer(call, body);
    const next = tool.nextPage(call.arguments, leads);
    if (next) this.#add(toolAsk(tool, next), { depth: depth + 1, tool });
    const [context] = leadsInArguments(call);
    for (const lead of leads) {
      const path = String(lead.get("path"));
      // What a server lists unasked, such as its allowed folders, is what it offers.
      if (!context && isAbsolutePath(path)) this.#paths.allow(path);
      this.#follow(lead, context, depth + 1, false);
    }
    for (const { type, uri } of asArray(asObject(body).content).map(asObject)) {
      if (type === "resource_link") this.#add(askOf(tool.server, "resources/read", { uri }), { depth: depth + 1 });
    }
  }

  #follow(lead: Lead, context: Lead | undefined, depth: number, named: boolean): void {
    const path = lead.get("path");
    const spellings = typeof path === "string" ? this.#paths.spellings(path) : [];
    // A URL is never followed: a tool that takes one would fetch it from anywhere.
    const rest = [...lead].filter(([kind, value]) => kind !== "path" && !/^[a-z]+:\/\//i.test(String(value)));
    const around = new Map([...(context ?? [])].filter(([kind]) => kind !== "path" || path === undefined));
    for (const fields of spellings.length > 0
      ? spellings.map((spelling) => [...rest, ["path", spelling] as const])
      : [rest]) {
      const key = canonicalJson([fields.map(([...pair]) => pair), [...around]]);
      if (this.#followed.has(key)) continue;
      this.#followed.add(key);
      for (const tool of this.#offer.tools) {
        const args: JsonObject | undefined = tool.aimedAt(new Map(fields), around, this.#walk.base.reset);
        if (args) this.#add(toolAsk(tool, args), { depth, tool, named });
      }
    }
    const parent = spellings.length > 0 ? parentOf(String(path)) : undefined;
    if (parent) this.#follow(new Map([["path", parent]]), context, depth, false);
  }

  #add(ask: Ask, step: Omit<QueuedRead, "call">): void {
    const call = this.#walk.call(ask);
    if (call.effect !== "read" || this.#queue.length >= MAX_READS) return;
    const queued = this.#queued.get(call.normalKey);
    if (queued) queued.named ||= step.named;
    else if (!objectionIn(this.#walk.base.options, call)) {
      const added = { ...step, call };
      this.#queued.set(call.normalKey, added);
      this.#queue.push(added);
    }
  }

  #toolOf({ server, tool }: Ask): ToolShape | undefined {
    return this.#offer.tools.find((shape) => shape.server === server && shape.name === tool);
  }
}
