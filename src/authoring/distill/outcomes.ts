/** What one take did, as checkpoints: changes for its local servers, and writes for the others. */

import { changesIn } from "../../cassette/changes.ts";
import type { Exchange } from "../../cassette/records.ts";
import { closingLine } from "../../scoring/task/closing-line.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { byProducts, patternOf } from "./by-products.ts";
import { changeCheckpoints } from "./changes.ts";
import type { Draft } from "./draft.ts";
import { termsIn } from "./facts.ts";
import { MadeValues } from "./made.ts";
import type { Outcome } from "./shared.ts";
import type { Sources } from "./sources.ts";
import { Ids } from "./task-id.ts";
import { lastingWrites, writeCheckpoints } from "./writes.ts";

export interface Outcomes {
  draft: Draft;
  checkpoints: Outcome[];
  ordering: TaskSpec["ordering"];
  /** The targets and tools that `nothing_else` lets through. */
  except: string[];
  /** The calls that changed something. */
  writes: Exchange[];
}

export function outcomesOf(sources: Sources, warn: Draft["warn"]): Outcomes {
  const { trace, calls } = sources;
  const event = changesIn(trace.log.events);
  if (event?.servers.length && !event.changes)
    warn(`The take's changes are not known, so the task judges writes. ${event.unknown ?? ""}`.trim());
  const local = new Set(event?.changes ? event.servers : []);
  const finders = findersOf(sources);
  const writes = calls.filter(
    (call) => trace.effectOfCall(call) !== "read" && (local.has(call.server) || !finders.has(call)),
  );
  const all = local.size > 0 ? (event?.changes ?? []) : [];
  const noise = byProducts(
    all,
    writes.some(({ server }) => local.has(server)),
    sources,
    warn,
  );
  const changes = all.filter((change) => !noise.has(change));
  const remote = lastingWrites(
    writes.filter(({ server }) => !local.has(server)),
    trace,
  );
  const draft = { sources, warn, made: new MadeValues(sources, remote, changes, new Ids()) };
  const { checkpoints, ordering } = writeCheckpoints(remote, draft);
  const tools = [...finders].flatMap(({ server, tool }) => (local.has(server) ? [] : `${server}.${tool}`));
  return {
    draft,
    checkpoints: [...changeCheckpoints(changes, draft), ...checkpoints],
    ordering,
    except: [...new Set([...Array.from(noise, patternOf), ...tools])],
    writes: [...(changes.length > 0 ? writes.filter(({ server }) => local.has(server)) : []), ...remote],
  };
}

/** A tool of unknown class that gave the answer, such as one that runs code, was there to find it. */
function findersOf(sources: Sources): Set<Exchange> {
  const { trace } = sources;
  const { answer = "" } = trace.log.take;
  const terms = termsIn(closingLine(answer) ?? answer, sources).filter(
    ({ from, kind }) => from === "result" && kind !== "id",
  );
  const calls = terms.flatMap(({ text }) => sources.sighting(text)?.call ?? []);
  return new Set(calls.filter((call) => trace.effectOfCall(call) === "unknown"));
}
