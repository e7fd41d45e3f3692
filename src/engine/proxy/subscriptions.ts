import { asArray, asObject, type JsonObject, parseJson, without } from "../../base/json/json.ts";
import type { Frame } from "../../mcp/transport/link.ts";
import { idKey, type Message, notificationBytes, paramsOf } from "../../mcp/wire/message.ts";
import { META, metaOf } from "../../mcp/wire/protocol.ts";

/** The notifications that only a `subscriptions/listen` carries in the modern era, and the filter that asks for each. */
const FILTERS: ReadonlyMap<string, [filter: string, item?: string]> = new Map([
  ["notifications/tools/list_changed", ["toolsListChanged"]],
  ["notifications/prompts/list_changed", ["promptsListChanged"]],
  ["notifications/resources/list_changed", ["resourcesListChanged"]],
  ["notifications/resources/updated", ["resourceSubscriptions", "uri"]],
  ["notifications/tasks", ["taskIds", "taskId"]],
]);

export function isSubscribed(method: string): boolean {
  return FILTERS.has(method);
}

/** The modern `subscriptions/listen` requests that a replayed client has open. */
export class Subscriptions {
  readonly #open = new Set<{ id: string; wanted: JsonObject; channel: Frame["channel"] }>();

  /** Returns the acknowledgement. `capabilities` are the server's, which say what it can honour. */
  open(id: string, params: JsonObject, channel: Frame["channel"], capabilities: JsonObject): Frame {
    const { tools, prompts, resources } = capabilities;
    const offered: JsonObject = {
      toolsListChanged: asObject(tools).listChanged,
      promptsListChanged: asObject(prompts).listChanged,
      resourcesListChanged: asObject(resources).listChanged,
      resourceSubscriptions: asObject(resources).subscribe,
      taskIds: true,
    };
    const wanted = Object.fromEntries(
      Object.entries(asObject(params.notifications)).filter(([name, value]) => value && offered[name] === true),
    );
    this.#open.add({ id, wanted, channel });
    const acknowledgement = { notifications: wanted, _meta: { [META.subscriptionId]: parseJson(id) } };
    return { bytes: notificationBytes("notifications/subscriptions/acknowledged", acknowledgement), channel };
  }

  cancel(id: string, channel: Frame["channel"]): void {
    for (const listen of this.#open) {
      if (idKey(listen.id) === idKey(id) && (!channel || listen.channel === channel)) this.#open.delete(listen);
    }
  }

  /** A recorded notification, once for each listener that asked for it. */
  deliver(notification: Message): Frame[] {
    const [filter = "", item] = FILTERS.get(notification.method) ?? [];
    const params = paramsOf(notification);
    return [...this.#open]
      .filter(({ wanted }) => (item ? asArray(wanted[filter]).includes(params[item] ?? null) : wanted[filter] === true))
      .map(({ id, channel }) => {
        const _meta = { ...metaOf(params), [META.subscriptionId]: parseJson(id) };
        return { bytes: notificationBytes(notification.method, { ...without(params, "_meta"), _meta }), channel };
      });
  }
}
