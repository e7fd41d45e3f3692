/** What made a take. */
export const ORIGINS = ["record", "replay", "widen", "extend", "refresh", "import"] as const;
export type Origin = (typeof ORIGINS)[number];

/** These only add answers around another take. No agent made their calls in that order. */
export const SUPPLEMENTS = ["widen", "extend"] as const satisfies Origin[];
export type SupplementOrigin = (typeof SUPPLEMENTS)[number];

type Made = { origin: Origin } | undefined;

export function isSupplement(take: Made): boolean {
  return SUPPLEMENTS.some((origin) => origin === take?.origin);
}

/** An agent made its calls, or `refresh` repeated an agent's. */
export function isOriginal(take: Made): boolean {
  return !isSupplement(take);
}

/** An agent made it against live servers. */
export function isRecorded(take: Made): boolean {
  return take?.origin === "record";
}

export function isRefreshed(take: Made): boolean {
  return take?.origin === "refresh";
}
