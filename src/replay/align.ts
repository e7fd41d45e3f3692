import type { Pair } from "./rewording.ts";
import type { Written } from "./written.ts";

export interface AlignedPair extends Pair {
  writes: [recorded: Written, made: Written];
  recordedAt: number;
  madeAt: number;
  inOrder: boolean;
}

/** Pairs the nth write to each target in one history with the nth in the other. */
export function align(
  recorded: readonly Written[],
  made: readonly Written[],
): { pairs: AlignedPair[]; unmade: Written[]; unrecorded: Written[] } {
  const waiting = new Map<string, number[]>();
  for (const [index, write] of [...recorded.entries()].reverse()) {
    if (!waiting.get(write.call.targetKey)?.push(index)) waiting.set(write.call.targetKey, [index]);
  }
  const pairs: AlignedPair[] = [];
  const unrecorded: Written[] = [];
  let latest = -1;
  for (const [madeAt, write] of made.entries()) {
    const recordedAt = waiting.get(write.call.targetKey)?.pop() ?? -1;
    const twin = recorded[recordedAt];
    if (twin)
      pairs.push({
        writes: [twin, write],
        recorded: twin.call,
        made: write.call,
        recordedAt,
        madeAt,
        inOrder: recordedAt > latest,
      });
    else unrecorded.push(write);
    latest = Math.max(latest, recordedAt);
  }
  return { pairs, unmade: [...waiting.values()].flat().flatMap((index) => recorded[index] ?? []), unrecorded };
}
