import type { Command } from "../../base/process/command.ts";
import { runCommand } from "../../base/process/run-command.ts";
import { Tail } from "../../base/process/tail.ts";
import { EXIT, hasCode, RepriseError } from "../../base/reprise-error.ts";

/** An answer is at the end of what an agent prints, so that is what is kept. */
export const MAX_ANSWER_BYTES = 1_048_576;

export interface Exit {
  /** Completes "The agent ...". Undefined if it exited with 0. */
  cause: string | undefined;
  stdout: string;
  stderr: string;
}

/** Runs an agent to its end, with all that it starts. Rejects if it cannot start. */
export async function runAgentProcess(command: Command, input: string | undefined, stop: AbortSignal): Promise<Exit> {
  const stdout = new Tail(MAX_ANSWER_BYTES);
  const { code, signal, startError, output } = await runCommand(command, { input, stdout, signal: stop });
  if (hasCode(startError?.cause, "E2BIG", "ERR_INVALID_ARG_VALUE")) {
    const message = `Cannot start "${command.command}": the prompt is too long for an argument, or holds a NUL. Use {prompt_file}.`;
    throw new RepriseError("cannot-start", message, EXIT.setup);
  }
  if (startError) throw startError;
  const cause = signal ? `was ended by ${signal}` : code ? `exited with code ${code}` : undefined;
  return { cause, stdout: stdout.text(), stderr: output };
}
