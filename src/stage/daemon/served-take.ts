import { Endpoint } from "../../mcp/http/endpoint.ts";
import { HttpError } from "../../mcp/http/http-error.ts";
import type { Limits } from "../../mcp/http/limits.ts";
import type { Dial, Ending } from "../../mcp/transport/link.ts";
import type { StageTake } from "../stage.ts";
import { allServers } from "./all-servers.ts";
import { Connections } from "./connections.ts";

export interface Serving {
  limits: Limits;
  onFailure(take: string, server: string, ending: Ending): void;
}

export function checkServer(servers: readonly string[], server: string | undefined): void {
  if (server === undefined || servers.includes(server)) return;
  throw new HttpError(404, `There is no server "${server}" here. The servers are: ${servers.join(", ")}.`);
}

/** A take with its endpoints. Sessions belong to an endpoint, so none can be used from another take. */
export class ServedTake {
  readonly take: StageTake;
  readonly connections: Connections = new Connections();
  readonly #serving: Serving;
  readonly #endpoints = new Map<string | undefined, Endpoint>();

  constructor(take: StageTake, serving: Serving) {
    this.take = take;
    this.#serving = serving;
  }

  /** Without a server's name, the one for all of them. */
  endpoint(server: string | undefined): Endpoint {
    let endpoint = this.#endpoints.get(server);
    if (endpoint) return endpoint;
    const { servers } = this.take;
    checkServer(servers, server);
    const dial =
      server === undefined
        ? allServers({ servers, dial: (name) => this.#dial(name), take: this.take })
        : this.#dial(server);
    endpoint = new Endpoint(dial, this.#serving.limits);
    this.#endpoints.set(server, endpoint);
    return endpoint;
  }

  #dial(server: string): Dial {
    return this.connections.track(
      (listener) => this.take.dial(server)(listener),
      (ending) => this.#serving.onFailure(this.take.name, server, ending),
    );
  }
}
