import type { Oversized } from "../../base/json/line-splitter.ts";

const ID = String.raw`"id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")`;
const SCALAR_FIELD = String.raw`"\w+"\s*:\s*"[^"\\]*"`;
const ID_FIRST = new RegExp(String.raw`^\s*\{\s*(?:${SCALAR_FIELD}\s*,\s*)*${ID}`);
const ID_LAST = new RegExp(String.raw`,\s*${ID}(?:\s*,\s*${SCALAR_FIELD})*\s*\}\s*$`);
const RESPONSE = new RegExp(String.raw`^\s*\{\s*(?:(?:${SCALAR_FIELD}|${ID})\s*,\s*)*"(?:result|error)"`);

/** What the two ends of a message too big to read reveal of its envelope. `id` is empty if they show none. */
export function guessEnvelope({ head, tail }: Oversized): { id: string; isResponse: boolean } {
  const start = head.toString();
  return { id: (ID_FIRST.exec(start) ?? ID_LAST.exec(tail.toString()))?.[1] ?? "", isResponse: RESPONSE.test(start) };
}
