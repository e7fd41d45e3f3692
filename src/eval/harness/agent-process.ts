import { ProcessGroup } from "../../base/process/process-group.ts";
import { codeOf, EXIT, RepriseError } from "../../base/reprise-error.ts";
import { type Command, cannotStart } from "../../mcp/transport/stdio-upstream.ts";

/** An answer is at the end of what an agent prints, so that is what is kept. */
export const MAX_ANSWER_BYTES = 1_048_576;
const STDERR_BYTES = 16_384;
/** How long a process that left the agent's group may hold the pipes open after the agent is gone. */
const LINGER_MS = 500;

export interface Exit {
  /** Completes "The agent ...". Undefined if it exited with 0. */
  cause: string | undefined;
  stdout: string;
  stderr: string;
}

/** Runs an agent to its end, with all that it starts. Rejects if it cannot start. */
export function runAgentProcess(
  { command, args, env, cwd }: Command,
  input: string | undefined,
  signal: AbortSignal,
): Promise<Exit> {
  return new Promise<Exit>((resolve, reject) => {
    const group = new ProcessGroup(command, args, {
      cwd,
      env,
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    });
    const { child } = group;
    const [stdout, stderr] = [new Tail(MAX_ANSWER_BYTES), new Tail(STDERR_BYTES)];
    let linger: NodeJS.Timeout | undefined;
    const finish = (): void => {
      clearTimeout(linger);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      const { exitCode, signalCode } = child;
      const cause = signalCode ? `was ended by ${signalCode}` : exitCode ? `exited with code ${exitCode}` : undefined;
      resolve({ cause, stdout: stdout.text(), stderr: stderr.text() });
    };
    child.stdout?.on("data", (chunk: Buffer) => stdout.add(chunk));
    child.stderr?.on("data", (chunk: Buffer) => stderr.add(chunk));
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", reject).on("close", finish);
    child.on("exit", () => {
      linger = setTimeout(() => setImmediate(finish), LINGER_MS);
    });
    if (signal.aborted) group.stop();
    else signal.addEventListener("abort", () => group.stop());
  }).catch((error: unknown) => {
    if (codeOf(error) !== "E2BIG" && codeOf(error) !== "ERR_INVALID_ARG_VALUE") throw cannotStart(command, error);
    const message = `Cannot start "${command}": the prompt is too long for an argument, or holds a NUL. Use {prompt_file}.`;
    throw new RepriseError("cannot-start", message, EXIT.setup);
  });
}

/** The end of a stream. */
class Tail {
  readonly #limit: number;
  #chunks: Buffer[] = [];
  #size = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size <= 2 * this.#limit) return;
    this.#chunks = [Buffer.concat(this.#chunks).subarray(-this.#limit)];
    this.#size = this.#limit;
  }

  text(): string {
    return Buffer.concat(this.#chunks).subarray(-this.#limit).toString();
  }
}
