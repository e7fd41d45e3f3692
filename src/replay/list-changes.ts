/** Whether a recorded list is the one that a take which has changed no list would get. */
import type { Recording } from "./recording.ts";
import type { World } from "./world.ts";

const MAX_WRITES = 2000;

/** Whether a write earlier in its take announced a change, so that the list shows that write's effect. */
export function followsChange(world: World, list: Recording): boolean {
  const timeline = world.timeline(list.take);
  const count = timeline.countBefore(list.id, MAX_WRITES);
  return count === undefined || timeline.slice(0, count).some(({ id }) => world.recording(id)?.changedLists);
}

/** Whether the server announced a change of its tools afterwards, which no write had caused and so no history holds. */
export function wasOutdated(world: World, list: Recording): boolean {
  const later = [...world.lookup.firstCalls(list.call.ask.server, list.take)]
    .flatMap(({ id }) => (id > list.id && world.recording(id)) || [])
    .flatMap(({ wrote, before, after }) => (wrote ? [] : [...before, ...after]));
  return [...list.after, ...later].some(({ message }) => message.method === "notifications/tools/list_changed");
}
