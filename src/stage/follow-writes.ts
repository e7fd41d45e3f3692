import type { Backend } from "../engine/open-take.ts";
import { envelopeOf } from "../mcp/transport/link.ts";
import { askOfMessage } from "../mcp/wire/key.ts";
import { bodyOf, idKey, readMessage } from "../mcp/wire/message.ts";
import { isToolError } from "../mcp/wire/protocol.ts";
import type { Call } from "../replay/call.ts";
import type { History } from "../replay/history.ts";

/** Takes a live server's writes into a history, so that the replayed servers on its store are not served as if it had made none. */
export function followWrites(backend: Backend, server: string, history: () => History): Backend {
  const dial: Backend["dial"] = (gate, role) => (listener) => {
    const open = new Map<string, Call>();
    const link = backend.dial(
      gate,
      role,
    )({
      ...listener,
      frame(frame) {
        for (const message of envelopeOf(frame).messages) {
          const call = message.kind === "response" ? open.get(idKey(message.id)) : undefined;
          if (!call) continue;
          open.delete(idKey(message.id));
          if (!message.isError && !isToolError(bodyOf(message)))
            history().observe(call, { served: "live", note: { wrote: true } });
        }
        listener.frame(frame);
      },
    });
    return {
      send(frame) {
        for (const message of envelopeOf(frame).messages.filter(({ method }) => method === "tools/call")) {
          const call = history().world.call(
            askOfMessage(server, readMessage(gate.pass(message.bytes).bytes) ?? message),
          );
          if (call.effect !== "read") open.set(idKey(message.id), call);
        }
        link.send(frame);
      },
      end: () => link.end(),
      close: (signal) => link.close(signal),
      congested: (congested) => link.congested?.(congested),
    };
  };
  return { ...backend, dial };
}
