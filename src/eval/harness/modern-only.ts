import { type Dial, envelopeOf } from "../../mcp/transport/link.ts";
import { errorBytes } from "../../mcp/wire/message.ts";
import { ERROR } from "../../mcp/wire/protocol.ts";

/** The server without the `initialize` handshake, so that a client of both eras speaks the modern one. */
export function modernOnly(dial: Dial): Dial {
  return (listener) => {
    const link = dial(listener);
    return {
      send(frame) {
        const opening = envelopeOf(frame).messages.find(({ method }) => method === "initialize");
        if (opening) listener.frame({ bytes: errorBytes(opening.id, ERROR.unknownMethod, "Method not found") });
        else link.send(frame);
      },
      end: () => link.end(),
      close: (signal) => link.close(signal),
    };
  };
}
