import type { Gate } from "./gate.ts";
import { nameOfPlaceholder } from "./placeholder.ts";

const MAX_NAMED = 10;

/** Says what a gate and those made from it have hidden so far. Undefined if that is nothing. */
export function hiddenNotice({ hidden }: Gate): string | undefined {
  const names = [...new Set([...hidden].map((placeholder) => nameOfPlaceholder(placeholder).replace(/#\d+$/, "")))];
  if (names.length === 0) return undefined;
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return `Stored as placeholders: ${names.slice(0, MAX_NAMED).join(", ")}${more}. If one is no secret, list it under redact.keep.`;
}
