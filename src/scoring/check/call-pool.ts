/** The calls that a task's `tool_effect` checkpoints are matched against. */

import type { Exchange } from "../../cassette/records.ts";
import { type Mismatch, matchOf } from "../task/argument-match.ts";
import type { ArgPredicate } from "../task/predicates.ts";
import type { Alternative, ToolEffect } from "../task/task-spec.ts";
import { batchPathOf, itemsOf } from "./batches.ts";
import { mismatchesOf } from "./call-match.ts";
import type { MadeValues } from "./made-by.ts";
import { otherArguments } from "./other-arguments.ts";
import type { Trace } from "./trace.ts";
import { type Clue, cluesOfMatcher, cluesOfValue, INDEX_ABOVE, ValueIndex } from "./value-index.ts";

export function predicateOf(checkpoint: ToolEffect, alternative: Alternative, fair = true): ArgPredicate | undefined {
  return (fair ? alternative.arg_predicate : undefined) ?? checkpoint.arg_predicate;
}

/** One way to meet a checkpoint. */
export interface Route {
  checkpoint: ToolEffect;
  tool: Alternative;
  predicate: ArgPredicate | undefined;
}

interface ToolCalls {
  routes: Route[];
  /** Its calls, or the items of its batches. */
  calls?: readonly Exchange[];
  index?: ValueIndex<Exchange>;
  /** For each call, the arguments that are named by the routes that it fits. */
  named?: Map<Exchange, string[]>;
}

const NEAR = 20;

export class CallPool {
  readonly trace: Trace;
  readonly made: MadeValues;
  readonly #splitsBatches: boolean;
  readonly #routes = new Map<ToolEffect, Route[]>();
  readonly #tools = new Map<string, ToolCalls>();
  readonly #matches = new Map<ToolEffect, Exchange[]>();

  constructor(trace: Trace, checkpoints: readonly ToolEffect[], made: MadeValues, splitsBatches: boolean) {
    this.trace = trace;
    this.made = made;
    this.#splitsBatches = splitsBatches;
    for (const checkpoint of checkpoints) {
      const routes = checkpoint.equivalence_set.map((tool) => ({
        checkpoint,
        tool,
        predicate: predicateOf(checkpoint, tool, trace.fair),
      }));
      this.#routes.set(checkpoint, routes);
      for (const route of routes) this.#toolOf(route.tool.server_id, route.tool.tool_name).routes.push(route);
    }
  }

  routesOf(checkpoint: ToolEffect): readonly Route[] {
    return this.#routes.get(checkpoint) ?? [];
  }

  routesOn({ server, tool = "" }: Exchange): readonly Route[] {
    return this.#toolOf(server, tool).routes;
  }

  callsTo(server: string, name: string): readonly Exchange[] {
    const tool = this.#toolOf(server, name);
    if (!tool.calls) {
      const path = this.#splitsBatches ? batchPathOf(tool.routes.map(({ predicate }) => predicate)) : [];
      const calls = this.trace.callsTo(server, name);
      tool.calls = path.length === 0 ? calls : calls.flatMap((call) => itemsOf(call, path));
    }
    return tool.calls;
  }

  /** In order, all the calls that could fit a route. */
  candidates(route: Route): readonly Exchange[] {
    return (
      this.#indexFor(route)?.candidates(this.#cluesOf(route)) ??
      this.callsTo(route.tool.server_id, route.tool.tool_name)
    );
  }

  /** The calls among which to look for the nearest. */
  near(route: Route): readonly Exchange[] {
    return (
      this.#indexFor(route)?.near(this.#cluesOf(route), NEAR) ??
      this.callsTo(route.tool.server_id, route.tool.tool_name)
    );
  }

  /** Where a call falls short in the arguments that a route names. */
  namedMismatches({ predicate }: Route, call: Exchange): Mismatch[] {
    return mismatchesOf(this.trace, call, predicate, this.made.test);
  }

  mismatches(route: Route, call: Exchange): Mismatch[] {
    const found = this.namedMismatches(route, call);
    if (found.length > 0 || !route.predicate?.nothing_else || !this.trace.fair) return found;
    const others = otherArguments(this.trace, call, new Set(namesIn(route)));
    return others.length === 0 ? others : otherArguments(this.trace, call, new Set(this.#namedIn(call)));
  }

  /** In order, the calls with a checkpoint's arguments, however they were answered. */
  matches(checkpoint: ToolEffect): readonly Exchange[] {
    let found = this.#matches.get(checkpoint);
    if (!found) {
      const each = this.routesOf(checkpoint).flatMap((route) =>
        this.candidates(route).filter((call) => this.mismatches(route, call).length === 0),
      );
      found = [...new Set(each)].sort((a, b) => a.seq - b.seq);
      this.#matches.set(checkpoint, found);
    }
    return found;
  }

  #toolOf(server: string, name: string): ToolCalls {
    const key = this.trace.keyOf(server, name);
    const tool = this.#tools.get(key) ?? { routes: [] };
    this.#tools.set(key, tool);
    return tool;
  }

  #indexFor({ tool: { server_id, tool_name } }: Route): ValueIndex<Exchange> | undefined {
    const [tool, calls] = [this.#toolOf(server_id, tool_name), this.callsTo(server_id, tool_name)];
    if (Math.min(tool.routes.length, calls.length) <= INDEX_ABOVE || !this.trace.fair) return undefined;
    tool.index ??= new ValueIndex(calls, (call) => [call.arguments, this.trace.fullArguments(call)]);
    return tool.index;
  }

  #cluesOf({ predicate: { must_include, must_match = {} } = {} }: Route): Clue[] {
    return [
      ...cluesOfValue(must_include),
      ...Object.values(must_match).flatMap((matcher) => cluesOfMatcher(matcher, this.made.of)),
    ];
  }

  #namedIn(call: Exchange): string[] {
    const tool = this.#toolOf(call.server, call.tool ?? "");
    if (!tool.named) {
      const named = new Map<Exchange, string[]>();
      for (const route of tool.routes) {
        for (const one of this.candidates(route)) {
          if (this.namedMismatches(route, one).length === 0)
            named.set(one, [...new Set([...(named.get(one) ?? []), ...namesIn(route)])]);
        }
      }
      tool.named = named;
    }
    return tool.named.get(call) ?? [];
  }
}

export function namesIn({ predicate }: Route): string[] {
  return [...new Set(matchOf(predicate).demands.map(({ argument }) => argument))];
}
