import type { ErrorCode } from "./error-code.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, inconclusive: 3, setup: 4 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A fault that the user can mend. The message says what was needed, what was found and what to do next. */
export class RepriseError extends Error {
  override readonly name: string = "RepriseError";
  /** Stable and kebab-case, for programs to branch on. */
  readonly code: ErrorCode;
  readonly exitCode: ExitCode;

  constructor(code: ErrorCode, message: string, exitCode: ExitCode = EXIT.usage) {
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

/** Whether an error has one of these codes. One of SQLite's also stands for its extended codes, such as `SQLITE_BUSY_SNAPSHOT`. */
export function hasCode(
  error: unknown,
  ...codes: (ErrorCode | `E${Uppercase<string>}` | `SQLITE_${string}`)[]
): boolean {
  const found = codeOf(error);
  return codes.some((code) => code === found || code === found.split("_", 2).join("_"));
}

/** The exit code for several results. */
export function worstExit(codes: Iterable<ExitCode>): ExitCode {
  const seen = new Set(codes);
  return [EXIT.setup, EXIT.usage, EXIT.failed, EXIT.inconclusive].find((code) => seen.has(code)) ?? EXIT.done;
}
