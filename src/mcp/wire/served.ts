/** How an answer was served, and the questions that code may ask about that. Undefined means that nothing answered. */

/** The position in this list is the stored value: only append. */
export const SERVED = [
  "live",
  "exact",
  "equivalent",
  "rejected",
  "fault",
  "approximate",
  "simulated",
  "miss",
  "assumed",
] as const;
export type Served = (typeof SERVED)[number];

function oneOf(...values: Served[]): (served: string | undefined) => boolean {
  const set: ReadonlySet<string | undefined> = new Set(values);
  return (served) => set.has(served);
}

/** The live server would have given this answer, or the task itself asked for the fault. */
export const isFaithful = oneOf("live", "exact", "equivalent", "rejected", "fault");
/** A server gave this very answer in this state, now or when it was recorded. */
export const isServersOwn = oneOf("live", "exact", "equivalent");
export const isLive = oneOf("live");
/** Reprise refused the call because the server is certain to. */
export const isRejected = oneOf("rejected");
/** A guard refused the call: an injected fault, a hidden tool, a limit or `--read-only`. */
export const isFault = oneOf("fault");
/** Reprise refused the call in the server's place, so it changed nothing. */
export const isWithheld = oneOf("rejected", "fault");
export const isApproximate = oneOf("approximate");
export const isSimulated = oneOf("simulated");
/** A write that was never recorded was acknowledged. The real server might have refused it. */
export const isAssumed = oneOf("assumed");
export const isMiss = oneOf("miss");

/** The agent got an answer, or a miss, that the live server might not have given. */
export function isGap(served: Served | undefined): boolean {
  return served !== undefined && !isFaithful(served);
}

/** The agent got something in place of the true answer, and could not tell. */
export function isStandIn(served: Served | undefined): boolean {
  return isGap(served) && !isMiss(served);
}

/** The agent got a server's verdict on the call, or a stand-in for it. */
export function isAnswered(served: Served | undefined): boolean {
  return served !== undefined && !isMiss(served) && !isFault(served);
}
