import { randomUUID } from "node:crypto";
import { asArray, asObject, asString, type JsonObject, without } from "../../base/json/json.ts";
import { listItems } from "../../mcp/client/list-pages.ts";
import { type Dial, envelopeOf, type Frame, type Link } from "../../mcp/transport/link.ts";
import { bodyOf, idKey, paramsOf, requestBytes } from "../../mcp/wire/message.ts";
import { eraOf, metaOf } from "../../mcp/wire/protocol.ts";

const LIST_TIMEOUT_MS = 30_000;

/** What a server says of its tools on one connection. If the client has not asked, the watch does, unseen by it. */
export class ToolWatch {
  readonly #tools = new Map<string, JsonObject>();
  readonly #clientLists = new Set<string>();
  readonly #ownLists = new Map<string, (page: JsonObject) => void>();
  #link: Link | undefined;
  /** What a modern client says of itself in each request. */
  #envelope: JsonObject | undefined;
  #listing: Promise<void> | undefined;

  over(server: Dial): Dial {
    return (listener) => {
      this.#link = server({
        frame: (frame) => {
          if (!this.#noticeServer(frame)) listener.frame(frame);
        },
        closed: (ending) => {
          for (const settle of this.#ownLists.values()) settle({});
          listener.closed(ending);
        },
        congested: (congested) => listener.congested?.(congested),
      });
      return this.#link;
    };
  }

  noticeClient(frame: Frame): void {
    for (const message of envelopeOf(frame).messages) {
      if (message.method === "tools/list") this.#clientLists.add(idKey(message.id));
      const params = message.method === "tools/call" && !this.#listing ? paramsOf(message) : {};
      if (eraOf(params) === "modern") this.#envelope = without(metaOf(params), "progressToken");
    }
  }

  definition(tool: string): JsonObject | Promise<JsonObject | undefined> {
    const known = this.#tools.get(tool);
    if (known) return known;
    this.#listing ??= this.#list();
    return this.#listing.then(() => this.#tools.get(tool));
  }

  async #list(): Promise<void> {
    await listItems("tools", (cursor) => {
      const id = JSON.stringify(`reprise-${randomUUID()}`);
      return new Promise<JsonObject>((resolve) => {
        this.#ownLists.set(idKey(id), resolve);
        setTimeout(resolve, LIST_TIMEOUT_MS, {}).unref();
        this.#link?.send({ bytes: requestBytes(id, "tools/list", { cursor, _meta: this.#envelope }) });
      });
    });
  }

  /** Returns whether the frame answers the watch's own request. */
  #noticeServer(frame: Frame): boolean {
    let own = false;
    for (const message of envelopeOf(frame).messages) {
      if (message.method === "notifications/tools/list_changed") {
        this.#tools.clear();
        this.#listing = undefined;
      }
      if (message.kind !== "response") continue;
      const settle = this.#ownLists.get(idKey(message.id));
      if (!settle && !this.#clientLists.delete(idKey(message.id))) continue;
      const page = message.isError ? {} : asObject(bodyOf(message));
      for (const tool of asArray(page.tools).map(asObject)) this.#tools.set(asString(tool.name) ?? "", tool);
      this.#ownLists.delete(idKey(message.id));
      settle?.(page);
      own ||= settle !== undefined;
    }
    return own;
  }
}
