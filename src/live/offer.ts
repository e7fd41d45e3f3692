import { asArray, asObject, type JsonObject } from "../base/json/json.ts";
import { listItems } from "../mcp/client/list-pages.ts";
import { type Ask, askOf } from "../mcp/wire/key.ts";
import { LISTS } from "../mcp/wire/protocol.ts";
import type { Call } from "../replay/call.ts";
import { identityOf } from "../replay/handshake.ts";
import { ToolShape } from "./tool-shape.ts";
import type { Walk } from "./walk.ts";

/** What a group of servers advertises at one point of a history. */
export interface Offer {
  tools: ToolShape[];
  /** Of each resource, and of each prompt that needs no argument. */
  reads: Ask[];
}

/** Asks for every page of every list that the servers declare. `known` are the recorded calls, as examples. */
export async function offerAt(walk: Walk, known: readonly Call[]): Promise<Offer> {
  const offer: Offer = { tools: [], reads: [] };
  for (const server of walk.base.servers) {
    const { capabilities } = identityOf(walk.history.world, server);
    for (const method of LISTS.keys()) {
      if (capabilities[method.split("/")[0] ?? ""] === undefined) continue;
      for (const item of await itemsOf(walk, server, method)) {
        if (method === "tools/list") offer.tools.push(new ToolShape(server, item, known));
        else if (method === "resources/list") offer.reads.push(askOf(server, "resources/read", { uri: item.uri }));
        else if (
          method === "prompts/list" &&
          !asArray(item.arguments).some((argument) => asObject(argument).required)
        ) {
          offer.reads.push(askOf(server, "prompts/get", { name: item.name }));
        }
      }
    }
  }
  return offer;
}

export function toolAsk({ server, name }: ToolShape, args: JsonObject): Ask {
  return askOf(server, "tools/call", { name, arguments: args });
}

function itemsOf(walk: Walk, server: string, method: string): Promise<JsonObject[]> {
  return listItems(LISTS.get(method) ?? "", async (cursor) => {
    const answer = await walk.ask(walk.call(askOf(server, method, { cursor })));
    return answer?.failed ? undefined : answer?.body;
  });
}
