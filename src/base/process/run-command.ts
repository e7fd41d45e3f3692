import type { RepriseError } from "../reprise-error.ts";
import { type Command, cannotStart } from "./command.ts";
import { ProcessGroup } from "./process-group.ts";
import { Tail } from "./tail.ts";

/** How long a process that the command left behind, outside its group, may hold the pipes open. */
const LINGER_MS = 500;

export interface RunCommandOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Written to its stdin. */
  input?: string;
  /** Takes its stdout, which `output` then lacks. */
  stdout?: { add(chunk: Buffer): void };
}

export interface CommandOutcome {
  code?: number;
  signal?: NodeJS.Signals;
  timedOut: boolean;
  /** Why it could not start. Its `cause` is the system's error. */
  startError?: RepriseError;
  /** The end of its stdout and stderr, not yet redacted. */
  output: string;
}

/** Runs a command to its end, without a shell. It never rejects, and leaves no process of the command's group behind. */
export function runCommand(
  { command, args, env, cwd }: Command,
  { timeoutMs, signal, input, stdout }: RunCommandOptions,
): Promise<CommandOutcome> {
  return new Promise<CommandOutcome>((resolve, reject) => {
    const group = new ProcessGroup(command, args, {
      cwd,
      env,
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    });
    const { child } = group;
    const output = new Tail(65_536);
    const stop = (): void => group.stop();
    let timedOut = false;
    const timeOut = (): void => {
      timedOut = true;
      stop();
    };
    let timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs);
    const finish = (error?: unknown): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      if (error) reject(error);
      else
        resolve({
          code: child.exitCode ?? undefined,
          signal: child.signalCode ?? undefined,
          timedOut,
          output: output.text(),
        });
    };

    child.stdout?.on("data", (chunk: Buffer) => (stdout ?? output).add(chunk));
    child.stderr?.on("data", (chunk: Buffer) => output.add(chunk));
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", finish).on("close", () => finish());
    child.on("exit", () => {
      clearTimeout(timer);
      timer = setTimeout(() => setImmediate(finish), LINGER_MS);
    });
    if (signal?.aborted) stop();
    else signal?.addEventListener("abort", stop);
  }).catch((cause: unknown) => ({
    startError: Object.assign(cannotStart(command, cause), { cause }),
    timedOut: false,
    output: "",
  }));
}
