import type { Exchange } from "../../cassette/records.ts";
import type { CheckpointResult } from "./verdict.ts";

/** The moment of the final message and of probes: after every call. */
export const END = Number.MAX_SAFE_INTEGER;

/** What a take shows about one checkpoint. */
export interface Assessment {
  result: CheckpointResult;
  /** The first moment after `seq` at which the checkpoint is met, as a `seq` or `END`. */
  next(seq: number): number | undefined;
  /** If the agent tried to meet it: `wrong` by the write at `seq`, or rightly by a call that `missed`. */
  attempt?: { outcome: "wrong" | "missed"; seq: number };
}

export function nameOf({ seq, server, tool, method }: Exchange): string {
  return `#${seq} ${tool === undefined ? `${method} on ${server}` : `${server}.${tool}`}`;
}

/** The place in `calls`, which are in order, of the first one after `seq`. */
function indexAfter(calls: readonly Exchange[], seq: number): number {
  let [low, high] = [0, calls.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((calls[middle]?.seq ?? END) <= seq) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function firstAfter(
  calls: readonly Exchange[],
  seq: number,
  test: (call: Exchange) => boolean,
): Exchange | undefined {
  for (let index = indexAfter(calls, seq); index < calls.length; index++) {
    const call = calls[index];
    if (call && test(call)) return call;
  }
  return undefined;
}
