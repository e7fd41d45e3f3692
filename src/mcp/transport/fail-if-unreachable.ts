import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { type Dial, type Ending, envelopeOf } from "./link.ts";

/**
 * A remote server has no exit code to pass on. This makes it a set-up error that it ended the connection, or that
 * requests failed to reach it and none succeeded.
 */
export function failIfUnreachable(server: Dial): Dial {
  return (listener) => {
    let reached = false;
    let failure: string | undefined;
    const causeOf = ({ asked, cause }: Ending): string | undefined => {
      if (!asked) return `The server ${cause}.`;
      return reached || failure === undefined ? undefined : `No request succeeded: ${failure}.`;
    };
    return server({
      frame(frame) {
        failure ??= frame.outcomes?.[0]?.note?.failure;
        reached ||= envelopeOf(frame).messages.some(({ kind, isError }) => kind === "response" && !isError);
        listener.frame(frame);
      },
      closed(ending) {
        const cause = causeOf(ending);
        const error = cause === undefined ? undefined : new RepriseError("server-failed", cause, EXIT.setup);
        listener.closed({ ...ending, error: ending.error ?? error });
      },
      congested: (congested) => listener.congested?.(congested),
    });
  };
}
