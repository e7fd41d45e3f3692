/** A server's recorded calls, as what a simulator learns from and is measured on. */

import { createHash } from "node:crypto";
import type { JsonObject } from "../../base/json/json.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { lookupOf } from "../../cassette/lookup.ts";
import type { Exchange, Take } from "../../cassette/records.ts";
import { hasFailed } from "../../eval/model/transcript.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { askOf } from "../../mcp/wire/key.ts";
import { isFault, isServersOwn } from "../../mcp/wire/served.ts";
import { Library } from "../../replay/library.ts";
import { stateOf } from "../../suite/sandbox/sandbox-plan.ts";

/** One call in four is held out. */
const HELD_OUT = /^[0-3]/;
const MAX_SAMPLES = 400;

export interface Sample extends Pick<Exchange, "arguments" | "result" | "error"> {
  tool: string;
  /** The last successful write before it, which leads on to the others. */
  after: Sample | undefined;
  /** A hash of the call and its history. */
  id: string;
}

export interface Samples {
  tools: JsonObject[];
  training: Sample[];
  heldOut: Sample[];
  /** The sandbox's world that they all belong to, if a sandbox resets the server. */
  world: string | undefined;
  now: number;
}

export function samplesOf(cassette: CassetteReader, server: string, rules: Rules, reset: boolean): Samples {
  const takes = [...cassette.takes()].filter((take) => cassette.connections(take).some((one) => one.server === server));
  const world = reset ? commonestWorld(takes) : undefined;
  const chosen = takes.filter((take) => world === undefined || take.world === world);
  const recorded = new Library(lookupOf(cassette), rules).world(server, chosen[0]);
  const [training, heldOut] = [new Map<string, Sample>(), new Map<string, Sample>()];
  for (const take of chosen) {
    let after: Sample | undefined;
    for (const exchange of cassette.exchanges(take)) {
      const { tool, method, params, served, result, error } = exchange;
      if (exchange.server !== server || method !== "tools/call" || !tool || isFault(served)) continue;
      const call = recorded.call(askOf(server, method, params));
      if (!isServersOwn(served)) {
        // Nobody knows what such a write did, so the rest of the take teaches nothing.
        if (call.effect !== "read") break;
        continue;
      }
      // The split ignores the history, or a read would be held out under one and shown under another.
      const part = HELD_OUT.test(hashOf(call.normalKey)) ? heldOut : training;
      const id = hashOf(`${after?.id}\n${call.ask.key}`);
      const sample = part.get(id) ?? { tool, arguments: exchange.arguments, result, error, after, id };
      part.set(id, sample);
      if (call.effect !== "read" && !hasFailed(exchange)) after = sample;
    }
  }
  const tools = recorded
    .catalog(server)
    .all()
    .map(({ definition }) => definition);
  return { tools, training: spread(training), heldOut: spread(heldOut), world, now: chosen[0]?.startedAt ?? 0 };
}

export function historyOf({ after }: Sample): Sample[] {
  const writes: Sample[] = [];
  for (let write = after; write; write = write.after) writes.push(write);
  return writes.reverse();
}

/** Each tool's successes and failures in turn, so that any first part of the list has some of every kind. */
function spread(samples: ReadonlyMap<string, Sample>): Sample[] {
  const seen = new Map<string, number>();
  return [...samples.values()]
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map((sample) => {
      const kind = `${hasFailed(sample)} ${sample.tool}`;
      const turn = seen.get(kind) ?? 0;
      seen.set(kind, turn + 1);
      return { sample, turn };
    })
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MAX_SAMPLES)
    .map(({ sample }) => sample);
}

function commonestWorld(takes: readonly Take[]): string | undefined {
  const counts = new Map<string, number>();
  for (const { world } of takes) if (stateOf(world)) counts.set(world, (counts.get(world) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 24);
}
