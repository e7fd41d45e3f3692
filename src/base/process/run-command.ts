import { type Command, cannotStart } from "../../mcp/transport/stdio-upstream.ts";
import { ProcessGroup } from "./process-group.ts";

const OUTPUT_TAIL_BYTES = 65_536;
/** How long a process that the command left behind, outside its group, may hold the pipes open. */
const LINGER_MS = 200;

export interface CommandOutcome {
  code?: number;
  signal?: NodeJS.Signals;
  timedOut: boolean;
  /** Why it could not start, as a sentence. */
  startError?: string;
  /** The end of its stdout and stderr, not yet redacted. */
  output: string;
}

/** Runs a command to its end, without a shell. It never rejects, and leaves no process of the command's group behind. */
export function runCommand(
  { command, args, env, cwd }: Command,
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
): Promise<CommandOutcome> {
  return new Promise<CommandOutcome>((resolve) => {
    const group = new ProcessGroup(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    const { child } = group;
    const stop = (): void => group.stop();
    let output: Buffer = Buffer.alloc(0);
    let timedOut = false;
    let timer = setTimeout(() => {
      timedOut = true;
      stop();
    }, timeoutMs);
    const finish = (ending: Partial<CommandOutcome>): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      for (const stream of [child.stdout, child.stderr]) stream?.destroy();
      resolve({ ...ending, timedOut, output: output.toString() });
    };
    const finishExited = (): void =>
      finish({ code: child.exitCode ?? undefined, signal: child.signalCode ?? undefined });
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", (chunk: Buffer) => {
        output = Buffer.concat([output, chunk]).subarray(-OUTPUT_TAIL_BYTES);
      });
    }
    child.on("error", (error) => finish({ startError: cannotStart(command, error).message }));
    child.on("close", finishExited);
    child.on("exit", () => {
      clearTimeout(timer);
      timer = setTimeout(() => setImmediate(finishExited), LINGER_MS);
    });
    if (signal?.aborted) stop();
    else signal?.addEventListener("abort", stop);
  }).catch((error: unknown) => ({ startError: cannotStart(command, error).message, timedOut: false, output: "" }));
}
