import { type Command, cannotStart } from "../../base/process/command.ts";
import { ProcessGroup } from "../../base/process/process-group.ts";
import { Tail } from "../../base/process/tail.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { FrameWriter, readFrames } from "./line-stream.ts";
import type { Dial, Ending } from "./link.ts";

const STDERR_TAIL_BYTES = 16_384;
/** How long a process that left the group may hold the pipes open after the server itself is gone. */
const LINGER_MS = 1000;

/** A server that is a child process. Its stderr is always drained, and goes to `onStderr`. */
export function dialStdio({ command, args, env, cwd }: Command, onStderr?: (chunk: Buffer) => void): Dial {
  return (listener) => {
    let group: ProcessGroup;
    try {
      group = new ProcessGroup(command, args, { env, cwd, stdio: "pipe" });
    } catch (error) {
      throw cannotStart(command, error);
    }
    const { child } = group;
    const { stdin, stdout, stderr } = child;
    const tail = new Tail(STDERR_TAIL_BYTES);
    let asked = false;
    let exited = false;
    let closed = false;
    let linger: NodeJS.Timeout | undefined;

    const finish = (ending: Omit<Ending, "asked">): void => {
      if (closed) return;
      closed = true;
      clearTimeout(linger);
      for (const stream of [stdin, stdout, stderr]) stream?.destroy();
      listener.closed({ ...ending, asked: asked && !ending.error, stderr: tail.text() });
    };
    const finishExited = (): void => {
      const { exitCode: code, signalCode: signal } = child;
      finish(
        signal ? { cause: `was ended by ${signal}`, signal } : { cause: `exited with code ${code}`, code: code ?? 1 },
      );
    };
    child.on("error", (error) =>
      finish({ cause: `could not start: ${messageOf(error)}`, error: cannotStart(command, error) }),
    );
    child.on("close", finishExited);
    child.on("exit", () => {
      exited = true;
      stdout?.resume();
      linger = setTimeout(() => setImmediate(finishExited), LINGER_MS);
    });
    stderr?.on("data", (chunk: Buffer) => {
      tail.add(chunk);
      onStderr?.(chunk);
    });
    // A write fails when the server is gone, which "close" reports with the better cause.
    stdin?.on("error", () => {});
    const writer = stdin && new FrameWriter(stdin, (congested) => listener.congested?.(congested));
    if (stdout) {
      readFrames(stdout, listener.frame, () => {
        // A server that has closed its output can answer nothing more.
        setTimeout(() => group.stop(), LINGER_MS).unref();
      });
    }

    return {
      send: (frame) => writer?.write(frame),
      end() {
        asked = true;
        stdin?.end();
      },
      close(signal) {
        asked = true;
        stdin?.end();
        group.stop(signal);
      },
      congested: (congested) => (congested && !exited ? stdout?.pause() : stdout?.resume()),
    };
  };
}
