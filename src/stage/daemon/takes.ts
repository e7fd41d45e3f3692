import type { JsonObject } from "../../base/json/json.ts";
import { queue } from "../../base/queue.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { Stage, StageTake, TakeRequest } from "../stage.ts";
import { ServedTake, type Serving } from "./served-take.ts";
import { newToken } from "./token.ts";

/** What the takes API calls the take of the bare routes. */
const SHARED = "default";

export interface PrivateTake {
  served: ServedTake;
  /** The unguessable part of its URL. */
  key: string;
  /** Opens this take alone, where the bind address demands a token. */
  token: string;
}

/** The takes that the daemon serves: private ones by their key, and the one that the bare routes share. */
export class Takes {
  readonly #stage: Stage;
  readonly #serving: Serving;
  readonly #byKey = new Map<string, PrivateTake>();
  /** Those that the takes API opened, and so may end. */
  readonly #byName = new Map<string, PrivateTake>();
  #sharedRequest: TakeRequest | undefined;
  #shared: ServedTake | undefined;
  /** The shared take opens and ends one step at a time, so that no request lands in a take that is ending. */
  readonly #inTurn = queue();

  constructor(stage: Stage, serving: Serving, shared: TakeRequest | undefined) {
    this.#stage = stage;
    this.#serving = serving;
    this.#sharedRequest = shared;
  }

  get all(): ServedTake[] {
    return [...(this.#shared ? [this.#shared] : []), ...[...this.#byKey.values()].map(({ served }) => served)];
  }

  get shared(): ServedTake | undefined {
    return this.#shared;
  }

  withKey(key: string): PrivateTake | undefined {
    return this.#byKey.get(key);
  }

  expose(take: StageTake): PrivateTake {
    const exposed = { served: new ServedTake(take, this.#serving), key: newToken(), token: newToken() };
    this.#byKey.set(exposed.key, exposed);
    return exposed;
  }

  retire({ served, key }: PrivateTake): Promise<void> {
    this.#byKey.delete(key);
    return served.connections.close();
  }

  async open(request: TakeRequest): Promise<PrivateTake> {
    if (request.name === SHARED)
      throw new RepriseError("take-name", `"${SHARED}" stands for the take of the bare routes. Give another name.`);
    const exposed = this.expose(await this.#stage.openTake(request));
    this.#byName.set(exposed.served.take.name, exposed);
    return exposed;
  }

  openShared(): Promise<ServedTake> {
    return this.#inTurn(async () => {
      this.#shared ??= new ServedTake(await this.#stage.openTake(this.#sharedRequest), this.#serving);
      // A name can be used once.
      this.#sharedRequest = { ...this.#sharedRequest, name: undefined };
      return this.#shared;
    });
  }

  /** Resolves to the verdict if there is one, else to the take's name. Undefined if no such take is open. */
  async end(name: string, answer: string | undefined): Promise<JsonObject | undefined> {
    const exposed = this.#byName.get(name);
    if (exposed) {
      this.#byName.delete(name);
      this.#byKey.delete(exposed.key);
      return finish(exposed.served, answer);
    }
    if (name !== SHARED && name !== this.#shared?.take.name) return undefined;
    return this.#inTurn(async () => {
      const shared = this.#shared;
      this.#shared = undefined;
      return shared ? finish(shared, answer) : { take: null };
    });
  }
}

async function finish({ take, connections }: ServedTake, answer: string | undefined): Promise<JsonObject> {
  await connections.close();
  return (await take.end({ answer })) ?? { take: take.name };
}
