import type { TaskSpec } from "./task-spec.ts";

/** The ids that constraints name, each after all that must precede it. Those in or behind a cycle are left out. */
export function inOrder(ordering: TaskSpec["ordering"]): string[] {
  const nodes = new Map<string, { waiting: number; later: string[] }>();
  for (const { before_id, after_id } of ordering) {
    const before = nodes.get(before_id) ?? { waiting: 0, later: [] };
    nodes.set(before_id, before);
    const after = nodes.get(after_id) ?? { waiting: 0, later: [] };
    nodes.set(after_id, after);
    before.later.push(after_id);
    after.waiting++;
  }
  const sorted = [...nodes].filter(([, { waiting }]) => waiting === 0).map(([id]) => id);
  for (const id of sorted) {
    for (const later of nodes.get(id)?.later ?? []) {
      const node = nodes.get(later);
      if (node && --node.waiting === 0) sorted.push(later);
    }
  }
  return sorted;
}
