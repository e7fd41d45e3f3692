import { RepriseError } from "../../base/reprise-error.ts";
import type { Dial } from "../transport/link.ts";
import { type Auth, type Credentials, Remote } from "./remote.ts";
import { dialSse } from "./sse-upstream.ts";
import { dialStreamable } from "./streamable-upstream.ts";
import { dialWebSocket } from "./websocket-upstream.ts";

export type { Auth };

export interface UrlOptions extends Credentials {
  /** The default is WebSocket for `ws:` and `wss:`, else Streamable HTTP, else the 2024 transport if that is refused. */
  transport?: "http" | "sse" | "ws";
}

/** A server at a URL. Throws at once for a URL or a header that could never be sent. */
export function dialUrl(url: string | URL, { transport, ...credentials }: UrlOptions = {}): Dial {
  const target = URL.canParse(String(url)) ? new URL(url) : undefined;
  if (!target || !/^(?:http|ws)s?:$/.test(target.protocol)) {
    // The URL is not repeated, since it may hold a key.
    throw new RepriseError(
      "bad-url",
      "A server's URL must be whole, and start with http://, https://, ws:// or wss://.",
    );
  }
  const remote = new Remote(target, credentials);
  return (listener) => dialRemote(remote.newSession(), transport)(listener);
}

function dialRemote(remote: Remote, transport: UrlOptions["transport"]): Dial {
  if (transport === "ws" || remote.url.protocol.startsWith("ws")) return dialWebSocket(remote);
  if (transport === "sse") return dialSse(remote);
  if (transport === "http") return dialStreamable(remote);
  return (listener) => {
    let link = dialStreamable(remote, (refusal, unsent, ended) => {
      link = dialSse(remote, refusal)(listener);
      for (const frame of unsent) link.send(frame);
      if (ended) link.end();
    })(listener);
    return {
      send: (frame) => link.send(frame),
      end: () => link.end(),
      close: (signal) => link.close(signal),
      congested: (congested) => link.congested?.(congested),
    };
  };
}
