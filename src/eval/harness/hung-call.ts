import { type CassetteWriter, nowMicros } from "../../cassette/cassette-writer.ts";
import type { Exchange } from "../../cassette/records.ts";
import { readMessage } from "../../mcp/wire/message.ts";
import { isCall, LISTS } from "../../mcp/wire/protocol.ts";
import type { StageTake } from "../../stage/stage.ts";

/** The share of an attempt's time that a server may leave one request open before a timeout is the server's doing. */
const TOLERATED_WAIT = 0.1;
/** An agent that loops over slow calls is always waiting for one, so a hang must also dwarf the answered ones. */
const TIMES_THE_SLOWEST = 2;

/** The cause, if the agent ran out of time because a live server left a request unanswered. */
export function hungCall(log: CassetteWriter, take: StageTake, timeoutS: number): string | undefined {
  const now = nowMicros();
  const asked = [...log.exchanges(log.take(take.name))].filter(
    ({ server, method }) => take.live?.includes(server) && (isCall(method) || LISTS.has(method)),
  );
  const waited = ({ at, answeredAt = now }: Exchange): number => (answeredAt - at) / 1e6;
  const hung = asked.find((exchange) => {
    const { server, method, tool, answeredAt, cancelled } = exchange;
    if (answeredAt !== undefined || waited(exchange) < TOLERATED_WAIT * timeoutS) return false;
    if (cancelled || isDelayed(take, exchange) || awaitsAgent(log, exchange)) return false;
    const alike = asked.filter((other) => other.server === server && other.method === method && other.tool === tool);
    return alike.every(
      (other) => other.answeredAt === undefined || waited(other) * TIMES_THE_SLOWEST < waited(exchange),
    );
  });
  if (!hung) return undefined;
  const wait = `${waited(hung).toFixed(1)} of the agent's ${timeoutS} s`;
  return `Server "${hung.server}" left ${hung.tool ?? hung.method} unanswered for ${wait}.`;
}

/** The task itself may ask for the wait. */
function isDelayed({ task }: StageTake, { server, tool }: Exchange): boolean {
  return (task?.faults ?? []).some(
    ({ kind, server_id = server, tool_name = tool }) => kind !== "error" && server_id === server && tool_name === tool,
  );
}

/** The server has asked the agent something, as for sampling or elicitation, and has had no reply. */
function awaitsAgent(log: CassetteWriter, exchange: Exchange): boolean {
  const kinds = log.parts(exchange).map(({ bytes }) => readMessage(bytes)?.kind);
  return kinds.filter((kind) => kind === "request").length > kinds.filter((kind) => kind === "response").length;
}
