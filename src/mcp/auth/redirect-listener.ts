import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, RepriseError } from "../../base/reprise-error.ts";

/** Where the browser comes back to. */
export interface RedirectListener {
  url: string;
  state: string;
  /** The query of the first request that carries `state`. */
  arrival: Promise<URLSearchParams>;
  close(): void;
}

export async function listenForRedirect(port: number): Promise<RedirectListener> {
  const state = randomBytes(24).toString("base64url");
  const server = createServer();
  const arrival = new Promise<URLSearchParams>((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(/^\/callback\?(.*)/.exec(request.url ?? "")?.[1]);
      const isOurs = query.get("state") === state;
      response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" });
      if (isOurs) response.once("close", () => resolve(query));
      response.end(
        isOurs ? "You can close this tab and return to the terminal.\n" : "This is not the login under way.\n",
      );
    });
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw new RepriseError(
      "port",
      `Cannot wait for the browser on port ${port} (${messageOf(error)}). Give another --port.`,
    );
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    state,
    arrival,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
