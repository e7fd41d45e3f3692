import { taskFileName } from "../../scoring/task/task-text.ts";

/** A name from the data as one safe step of a path, unlike those in `taken` whatever their case. */
export function plainFileName(name: string, taken: Set<string> = new Set()): string {
  const stem = taskFileName(name).replace(/\.yaml$/, "");
  let plain = stem;
  for (let copy = 2; taken.has(plain.toLowerCase()); copy++) plain = `${stem}-${copy}`;
  taken.add(plain.toLowerCase());
  return plain;
}
