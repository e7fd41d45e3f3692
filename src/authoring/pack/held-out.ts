/** `--without-tasks`: what would tell a suite's users how it is scored. */
import { dirname } from "node:path/posix";
import { asObject, stringifyJson, tryParseJson } from "../../base/json/json.ts";
import type { Item } from "../../cassette/contents.ts";
import { REVIEWS_FILE, rejectedTasks } from "../../suite/reviews.ts";
import { nameIn, type SuiteFile, type SuiteFiles } from "../redact/suite-files.ts";

export const PROMPTS_FILE = "prompts.jsonl";

/** Leaves out the tasks, the reviews and labels of them, and the files that command probes name. */
export function heldOutFiles({ dir, files, tasks }: SuiteFiles): SuiteFile[] {
  const words = tasks.flatMap(({ checkpoints }) =>
    checkpoints.flatMap((checkpoint) => (checkpoint.kind === "state_condition" && checkpoint.probe.command) || []),
  );
  const verifiers = new Set(words.map((word) => nameIn(dir, word)));
  const hidden = new Set(["tasks", "verifiers", REVIEWS_FILE, PROMPTS_FILE]);
  return files.filter(({ name, type, inWorld }) => {
    const tells = !inWorld && ((type !== "folder" && verifiers.has(name)) || /labels\.\w+$/.test(name));
    if (tells || hidden.has(dirname(name))) hidden.add(name);
    return !hidden.has(name);
  });
}

/** Of the tasks that a run would attempt. */
export function promptsOf({ dir, tasks }: SuiteFiles): Buffer {
  const rejected = rejectedTasks(dir);
  const lines = tasks
    .filter(({ task_id }) => !rejected.has(task_id))
    .map(({ task_id, prompt, now, context }) => `${stringifyJson({ task_id, prompt, now, context })}\n`);
  return Buffer.from(lines.join(""));
}

/** Keeps the traffic, and drops each take's name, task, final answer, probes and verdict. */
export function* unmarked(items: Iterable<Item>): Generator<Item> {
  const probes = new Set<number>();
  const worlds = new Map<string, string>();
  for (const item of items) {
    if ("take" in item) {
      const { id, world, meta } = item.take;
      // A sandbox's world is a hash, and later recordings need it. Any other may be named after a task.
      if (!worlds.has(world)) worlds.set(world, /^sandbox-[0-9a-f-]+$/.test(world) ? world : `world-${id}`);
      const marks = { name: `take-${id}`, taskId: undefined, answer: undefined, meta: { rules: meta.rules } };
      yield { take: { ...item.take, ...marks, world: worlds.get(world) ?? world } };
    } else if ("connection" in item) {
      if (item.connection.role === "probe") probes.add(item.connection.id);
      else yield item;
    } else if (!probes.has(item.message.connection)) {
      const { kind, bytes, note } = item.message;
      if (kind === "event" && asObject(tryParseJson(bytes.toString())).type !== "failure") continue;
      yield { message: { ...item.message, note: note && { ...note, nearest: undefined, detail: undefined } } };
    }
  }
}
