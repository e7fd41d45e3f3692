import { errorBytes } from "../wire/message.ts";
import { ERROR } from "../wire/protocol.ts";
import { FrameWriter, readFrames } from "./line-stream.ts";
import type { Dial, Ending, Frame } from "./link.ts";
import { refusalOf } from "./refusal.ts";

const SIGNALS: readonly NodeJS.Signals[] = ["SIGTERM", "SIGINT", "SIGHUP"];

export interface StdioEnding extends Ending {
  /** The signal that this process got and passed on. */
  received: NodeJS.Signals | undefined;
}

/** Makes this process a stdio server. Resolves when the link has closed and its last frame has left. */
export function serveStdio(dial: Dial, warn: (text: string) => void): Promise<StdioEnding> {
  const { stdin, stdout } = process;
  return new Promise((resolve) => {
    let received: NodeJS.Signals | undefined;
    let ending: Ending | undefined;
    const finish = (): void => ending && resolve({ ...ending, received });
    const writer = new FrameWriter(stdout, (congested) => link.congested?.(congested));
    const link = dial({
      frame: (frame) => writer.write(frame),
      congested: (congested) => (congested ? stdin.pause() : stdin.resume()),
      closed(how) {
        ending = how;
        writer.flush(finish);
        // A client that has sent a signal may never read again.
        if (received) setTimeout(finish, 200).unref();
      },
    });

    const accept = (frame: Frame): void => {
      if (ending) return;
      const refusal = refusalOf(frame);
      if (!refusal) {
        link.send(frame);
        return;
      }
      warn(`Refused from the client: ${refusal.cause}.`);
      if (refusal.anonymous) writer.write({ bytes: errorBytes("", ERROR.refused, `Refused: ${refusal.cause}.`) });
      for (const error of refusal.back) writer.write(error);
      for (const error of refusal.onward) link.send(error);
    };
    readFrames(stdin, accept, () => link.end());
    stdout.on("error", () => link.close());
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        received = signal;
        if (ending) finish();
        else link.close(signal);
      });
    }
  });
}
