import { pathToFileURL } from "node:url";
import { type Dial, envelopeOf } from "../../mcp/transport/link.ts";
import { resultBytes } from "../../mcp/wire/message.ts";

/**
 * Answers a server's `roots/list` in the client's place. The agent would name the empty folder that it runs in, and
 * some servers then give up the folder that they were started with.
 */
export function answerRoots(server: Dial, workdir: string | undefined): Dial {
  return (listener) => {
    const link = server({
      frame(frame) {
        const { messages, batch } = envelopeOf(frame);
        const [asked] = messages;
        if (batch || asked?.kind !== "request" || asked.method !== "roots/list") {
          listener.frame(frame);
          return;
        }
        const roots = workdir === undefined ? [] : [{ uri: pathToFileURL(workdir).href, name: "workdir" }];
        queueMicrotask(() => link.send({ bytes: resultBytes(asked.id, { roots }) }));
      },
      closed: (ending) => listener.closed(ending),
      congested: (congested) => listener.congested?.(congested),
    });
    return link;
  };
}
