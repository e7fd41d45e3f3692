/** A read with a flag that was recorded only adding detail, answered by the same read without it. */
import { without } from "../base/json/json.ts";
import { fieldsOf } from "../mcp/tools/result-fields.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Recording } from "./recording.ts";
import type { World } from "./world.ts";

const MAX_READ = 200;

/** The agent gets less than it asked for, but nothing that is untrue. */
export function withoutAddingFlag(
  world: World,
  call: Call,
  find: (call: Call) => Choice | undefined,
): Choice | undefined {
  const flags = Object.keys(call.arguments).filter((name) => typeof call.arguments[name] === "boolean");
  const flag = call.effect === "read" && call.ask.tool ? flags.find((name) => onlyAdds(world, call, name)) : undefined;
  const plain = flag === undefined ? undefined : find(less(call, flag));
  if (!plain?.recording || plain.recording.failed) return undefined;
  const detail = `It was recorded without ${flag}, which adds detail.`;
  return { ...plain, served: "approximate", note: { reasons: ["option"], detail } };
}

function less(call: Call, flag: string): Call {
  return call.with({ ...call.ask.params, arguments: without(call.arguments, flag) });
}

/** Whether reads were recorded both with this value of the flag and without, before any write, and never lost a field by it. */
function onlyAdds(world: World, call: Call, flag: string): boolean {
  const { server, method, tool } = call.ask;
  const atStart = new Map<string, Recording>();
  let budget = MAX_READ;
  for (const recording of world.recordings(world.lane(server, method, tool).filter(({ native }) => native))) {
    if (budget-- === 0) break;
    const isFirst = world.timeline(recording.take).countBefore(recording.id, 0) === 0;
    if (isFirst && !recording.failed) atStart.set(recording.call.normalKey, recording);
  }
  const kept = [...atStart.values()].flatMap((flagged) => {
    const plain =
      flagged.call.arguments[flag] === call.arguments[flag] && atStart.get(less(flagged.call, flag).normalKey);
    if (!plain) return [];
    const fields = new Map(fieldsOf(flagged.body).map(({ path, value }) => [path, String(value)]));
    const before = fieldsOf(plain.body);
    return before.length > 0 && before.every(({ path, value }) => fields.get(path) === String(value));
  });
  return kept.length > 0 && kept.every(Boolean);
}
