import { type Violation, violationsOf } from "../mcp/tools/violations.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import { isOutdated } from "./doubts.ts";
import type { History } from "./history.ts";
import { followsChange, wasOutdated } from "./list-changes.ts";
import { spokenText } from "./touch.ts";
import type { World } from "./world.ts";

/** How many of a tool's recorded calls are searched for evidence. */
const MAX_EVIDENCE = 2000;
const VALIDATION_WORDS = /invalid|validat|expected|must be|required|unrecogni[sz]ed|not allowed|unexpected/i;

const evidenceCache = new WeakMap<World, Map<string, ReadonlyMap<string, boolean>>>();

/** A refusal for a call that was never recorded, if the server is certain to refuse it. */
export function rejection(history: History, call: Call, client: Client): Choice | undefined {
  const { world } = history;
  const { server, tool } = call.ask;
  if (!tool || history.listsChanged) return undefined;
  const catalog = world.catalog(server);
  const listed = catalog.find(tool);
  if (!listed) {
    // A server may offer more tools to a client that declares more.
    const complete = catalog.completeLists().some((list) => {
      const declared = world.capabilitiesOf(list);
      const alike = Object.keys(client.capabilities).every((name) => name in declared);
      // Any write may add a tool without notice, so the list must have been given after the same ones.
      const { position, timeline } = history.cursor(list.take);
      const isCurrent = position !== undefined && timeline.countBefore(list.id, position) === position;
      return (
        alike && world.isNative(list.take) && isCurrent && !followsChange(world, list) && !wasOutdated(world, list)
      );
    });
    const hidden = complete && evidence(world, call).get("") === false;
    return complete && !hidden
      ? reject(`Unknown tool: ${tool}`, "The tool is absent from the server's complete list.")
      : undefined;
  }
  if (listed.list.inferred || !world.isNative(listed.list.take)) return undefined;
  const certain = violationsOf(call.arguments, call.schema).filter(
    (violation) => evidence(world, call).get(nameOf(violation)) ?? violation.kind === "required",
  );
  if (certain.length === 0 || followsChange(world, listed.list)) return undefined;
  const problems = [...new Set(certain.map(({ text }) => text))].join("; ");
  return reject(`Invalid arguments for tool ${tool}: ${problems}.`, `The server is certain to refuse it: ${problems}.`);
}

function reject(text: string, detail: string): Choice {
  return { served: "rejected", text, note: { detail } };
}

function nameOf({ path, kind }: Violation): string {
  return `${path}\n${kind}`;
}

/** For each kind of violation that was recorded, whether it was always refused. The empty name stands for any call. */
function evidence(world: World, { ask, schema }: Call): ReadonlyMap<string, boolean> {
  const byTool = evidenceCache.get(world) ?? new Map<string, ReadonlyMap<string, boolean>>();
  evidenceCache.set(world, byTool);
  const known = byTool.get(`${ask.server}.${ask.tool}`);
  if (known) return known;
  const refused = new Map<string, boolean>();
  let budget = MAX_EVIDENCE;
  for (const recording of world.recordings(world.lane(ask.server, ask.method, ask.tool))) {
    if (budget-- === 0) break;
    if (!recording.answer || isOutdated(world, recording)) continue;
    const names = [...new Set(violationsOf(recording.call.arguments, schema).map(nameOf))];
    const [only] = names;
    if (!recording.failed) for (const name of ["", ...names]) refused.set(name, false);
    else if (only && names.length === 1 && !refused.has(only) && world.isNative(recording.take)) {
      // The error must be about the violation: the call may have failed for another reason.
      const said = spokenText(recording.body);
      const argument = /(\w+)(?:\[\])*\n/.exec(only)?.[1] ?? "";
      if (VALIDATION_WORDS.test(said) && (said.includes(argument) || /validat/i.test(said))) refused.set(only, true);
    }
  }
  if (budget < MAX_EVIDENCE) byTool.set(`${ask.server}.${ask.tool}`, refused);
  return refused;
}
