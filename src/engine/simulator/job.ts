/** What passes between the sandbox and its thread. */

export const LIMITS = {
  /** Counted, not timed, so that a busy machine gives the same answers. */
  steps: 20_000_000,
  /** Ends what steps do not count, such as one long built-in operation. */
  milliseconds: 20_000,
  memoryBytes: 128 * 2 ** 20,
  stackBytes: 256 * 2 ** 10,
  outputCharacters: 16 * 2 ** 20,
} as const;

export interface Job {
  code: string;
  /** JSON text, like `args`. */
  state: string;
  tool: string;
  args: string;
  /** What the clock says, in milliseconds since 1970. */
  now: number;
  seed: number;
}

/** `output` is the JSON text of `{state, result}`. `spent` means that the thread must not be used again. */
export type JobOutcome = { output: string } | { fault: string; spent?: boolean };
