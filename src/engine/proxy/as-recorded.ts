import type { Gate } from "../../mcp/secrets/gate.ts";
import { otherRedactions } from "../../mcp/secrets/other-redactions.ts";
import { type Message, readMessage } from "../../mcp/wire/message.ts";

/**
 * A client's message as it would have been stored. A cassette may be from a release or a config that hid other values,
 * so a request that it lacks is also looked for in those spellings.
 */
export function asRecorded(
  sent: Message,
  gate: Gate,
  isRecorded: (request: Message) => boolean,
): { message: Message; redacted: boolean } {
  const withoutArguments = sent.kind === "request" ? gate.hideArguments(sent.bytes) : sent.bytes;
  const { bytes, redacted } = gate.pass(withoutArguments);
  const message = bytes === sent.bytes ? sent : (readMessage(bytes) ?? sent);
  const stored = { message, redacted: redacted || withoutArguments !== sent.bytes };
  if (sent.kind !== "request" || (stored.redacted && isRecorded(message))) return stored;
  const others = otherRedactions(bytes, stored.redacted ? gate.values : gate.namedValues);
  if (others.length === 0 || isRecorded(message)) return stored;
  return { ...stored, message: others.flatMap((spelling) => readMessage(spelling) ?? []).find(isRecorded) ?? message };
}
