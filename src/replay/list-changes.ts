/** Whether a recorded list is the one that a take which has changed no list would get. */
import { nounsOf } from "../mcp/tools/subject.ts";
import { LISTS } from "../mcp/wire/protocol.ts";
import type { Call } from "./call.ts";
import type { Recording } from "./recording.ts";
import type { RecordedWrite } from "./timeline.ts";
import type { World } from "./world.ts";

const MAX_WRITES = 2000;

/**
 * Whether a write may change a list without notice. Any may add a prompt or a template. Tools come and go with a mode,
 * such as being logged in.
 */
export function mayChange(method: string, write: Call): boolean {
  return method === "tools/list" ? !write.isLasting || nounsOf(write.ask.tool).includes("tool") : LISTS.has(method);
}

/** Whether a write earlier in its take announced a change, so that the list shows that write's effect. */
export function followsChange(world: World, list: Recording): boolean {
  return followsWrite(world, list, ({ id }) => world.recording(id)?.changedLists === true);
}

export function followsWrite(world: World, list: Recording, counts: (write: RecordedWrite) => boolean): boolean {
  const timeline = world.timeline(list.take);
  const count = timeline.countBefore(list.id, MAX_WRITES);
  return count === undefined || timeline.slice(0, count).some(counts);
}

/** Whether the server announced a change of its tools afterwards, which no write had caused and so no history holds. */
export function wasOutdated(world: World, list: Recording): boolean {
  const later = [...world.lookup.firstCalls(list.call.ask.server, list.take)]
    .flatMap(({ id }) => (id > list.id && world.recording(id)) || [])
    .flatMap(({ wrote, before, after }) => (wrote ? [] : [...before, ...after]));
  return [...list.after, ...later].some(({ message }) => message.method === "notifications/tools/list_changed");
}
