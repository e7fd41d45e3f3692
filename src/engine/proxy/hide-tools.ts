import { asArray, asObject, asString, stringifyJson } from "../../base/json/json.ts";
import { spliceAt } from "../../base/json/scan.ts";
import { type Dial, envelopeOf, type Frame } from "../../mcp/transport/link.ts";
import { batchBytes, bodyOf, idKey, type Message } from "../../mcp/wire/message.ts";

/**
 * Takes tools out of the lists that a client gets. It belongs outside the log: replay trusts a recorded list to be
 * whole, and would reject a tool that one take happened to hide.
 */
export function hideTools(server: Dial, isVisible: (tool: string) => boolean): Dial {
  return (listener) => {
    /** How many lists are awaited under each id, since a client may use one id for several requests. */
    const lists = new Map<string, number>();

    const filtered = (message: Message): Buffer => {
      const awaited = message.kind === "response" ? lists.get(idKey(message.id)) : undefined;
      const tools = awaited ? asObject(bodyOf(message)).tools : undefined;
      if (!awaited || !Array.isArray(tools)) return message.bytes;
      lists.set(idKey(message.id), awaited - 1);
      const kept = asArray(tools).filter((tool) => isVisible(asString(asObject(tool).name) ?? ""));
      return spliceAt(message.bytes, ["result", "tools"], stringifyJson(kept));
    };

    const link = server({
      closed: (ending) => listener.closed(ending),
      congested: (congested) => listener.congested?.(congested),
      frame(frame: Frame) {
        const { messages, batch } = envelopeOf(frame);
        const members = messages.map(filtered);
        if (members.every((bytes, index) => bytes === messages[index]?.bytes)) listener.frame(frame);
        else listener.frame({ ...frame, envelope: undefined, bytes: (!batch && members[0]) || batchBytes(members) });
      },
    });
    return {
      send(frame) {
        for (const { kind, method, id } of envelopeOf(frame).messages) {
          if (kind === "request" && method === "tools/list") lists.set(idKey(id), (lists.get(idKey(id)) ?? 0) + 1);
        }
        link.send(frame);
      },
      end: () => link.end(),
      close: (signal) => link.close(signal),
      congested: (congested) => link.congested?.(congested),
    };
  };
}
