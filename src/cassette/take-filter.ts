import type { Origin } from "./origin.ts";

/** Which takes to read. Each field that is given narrows the choice. */
export interface TakeFilter {
  ids?: readonly number[];
  upToId?: number;
  taskId?: string;
  world?: string;
  exceptWorld?: string;
  origins?: readonly Origin[];
  exceptOrigins?: readonly Origin[];
  /** The name of the take that they were served from, or add to. */
  from?: string;
  /** A part of the name or the task's id, in any case. */
  text?: string;
}

const CONDITIONS: Record<keyof TakeFilter, string> = {
  ids: "id IN (SELECT value FROM json_each(?))",
  upToId: "id <= ?",
  taskId: "task_id = ?",
  world: "world = ?",
  exceptWorld: "world != ?",
  origins: "origin IN (SELECT value FROM json_each(?))",
  exceptOrigins: "origin NOT IN (SELECT value FROM json_each(?))",
  from: "meta ->> 'from' = ?",
  text: "instr(lower(name || ' ' || coalesce(task_id, '')), lower(?))",
};

/** A WHERE clause, then the values of its parameters. */
export function whereTakes(filter: TakeFilter): [string, ...(string | number)[]] {
  const given = Object.entries(CONDITIONS).flatMap(([field, sql]) => {
    const value = filter[field as keyof TakeFilter];
    return value === undefined ? [] : [{ sql, value: typeof value === "object" ? JSON.stringify(value) : value }];
  });
  return [`WHERE ${given.map(({ sql }) => sql).join(" AND ") || "true"}`, ...given.map(({ value }) => value)];
}
