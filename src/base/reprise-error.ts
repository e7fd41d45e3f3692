export const EXIT = { done: 0, failed: 1, usage: 2, inconclusive: 3, setup: 4 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A fault that the user can mend. The message says what was needed, what was found and what to do next. */
export class RepriseError extends Error {
  override readonly name: string = "RepriseError";
  /** Stable and kebab-case, for programs to branch on. */
  readonly code: string;
  readonly exitCode: ExitCode;

  constructor(code: string, message: string, exitCode: ExitCode = EXIT.usage) {
    super(message);
    this.code = code;
    this.exitCode = exitCode;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system, SQLite or Reprise error. */
export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** The exit code for several results. */
export function worstExit(codes: Iterable<ExitCode>): ExitCode {
  const seen = new Set(codes);
  return [EXIT.setup, EXIT.usage, EXIT.failed, EXIT.inconclusive].find((code) => seen.has(code)) ?? EXIT.done;
}
