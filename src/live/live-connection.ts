import { pathToFileURL } from "node:url";
import { asObject, type Json, type JsonObject, parseJson, stringifyJson, without } from "../base/json/json.ts";
import { EXIT, RepriseError } from "../base/reprise-error.ts";
import { dialServer } from "../engine/dial-server.ts";
import type { OpenTake } from "../engine/open-take.ts";
import { withWorkdir } from "../engine/proxy/rendering.ts";
import { Caller, isServerTrouble } from "../mcp/client/caller.ts";
import type { Gate } from "../mcp/secrets/gate.ts";
import { isToolError, needsInput } from "../mcp/wire/protocol.ts";
import type { Config } from "../suite/config/config.ts";
import type { Sandbox } from "../suite/sandbox/sandbox.ts";

export interface Answer {
  /** Its `result` or `error`, as a cassette would store it. */
  body: Json;
  failed: boolean;
  /** The stored id of its request, if it was filed. */
  exchange?: number;
  /** The server asked for input that only the agent or its user could give. */
  wantedInput?: boolean;
}

export interface ConnectionOptions {
  take: OpenTake;
  config: Config;
  server: string;
  sandbox?: Sandbox;
  /** Those of the client that Reprise stands in for. A server may offer other tools to other clients. */
  capabilities: JsonObject;
}

const STDERR_IN_ERROR = 2000;

/** Reprise's own connection to a live server. Requests and answers cross it in their stored form. */
export class LiveConnection {
  readonly #options: ConnectionOptions;
  #caller: Caller | undefined;
  #gate: Gate | undefined;
  #stderr = "";
  #exchange: number | undefined;
  #wantedInput = false;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  async open(): Promise<void> {
    const { take, config, server, sandbox } = this.#options;
    const onStderr = (chunk: Buffer): void => {
      this.#stderr = (this.#stderr + chunk).slice(-8 * STDERR_IN_ERROR);
    };
    const { dial } = await dialServer(config, server, { sandbox, onStderr, gate: take.gate });
    take.backends.set(server, { dial: () => dial, workdirs: sandbox && [sandbox.workdir] });
    const onAnswer = ({ id }: { id: number }): void => {
      this.#exchange = id;
    };
    const { dial: logged, gate } = take.connect(server, { onAnswer });
    this.#gate = gate;
    const capabilities = sandbox ? this.#options.capabilities : without(this.#options.capabilities, "roots");
    await this.#explained(async () => {
      this.#caller = await Caller.connect(logged, { capabilities, onRequest: (method) => this.#reply(method) });
      // A server asks for roots right after the handshake. That must not look like part of the first call.
      if (capabilities.roots) await this.#caller.request("ping");
    });
  }

  /** One request at a time. Throws a set-up error if the server cannot answer. */
  async request(method: string, params: JsonObject): Promise<Answer> {
    const [caller, gate, { sandbox }] = [this.#caller, this.#gate, this.#options];
    if (!caller || !gate) throw new Error("The connection is not open.");
    const stored = Buffer.from(stringifyJson(without(params, "_meta")));
    const real = asObject(parseJson((sandbox ? withWorkdir(stored, sandbox.workdir) : stored).toString()));
    this.#wantedInput = false;
    const { result, error } = await this.#explained(() => caller.request(method, real));
    const body = parseJson(gate.pass(Buffer.from(stringifyJson(error ?? result ?? null))).bytes.toString());
    const failed = error !== undefined || isToolError(body);
    return { body, failed, exchange: this.#exchange, wantedInput: this.#wantedInput || needsInput(body) };
  }

  /** Throws if what was asked could not all be filed. */
  async close(): Promise<void> {
    const ending = await this.#caller?.close();
    if (ending?.asked && ending.error instanceof RepriseError) throw ending.error;
  }

  #reply(method: string): Json | undefined {
    const { sandbox } = this.#options;
    if (method === "roots/list") return sandbox && { roots: [{ uri: pathToFileURL(sandbox.workdir).href }] };
    this.#wantedInput = true;
    return undefined;
  }

  async #explained<Result>(action: () => Promise<Result>): Promise<Result> {
    try {
      return await action();
    } catch (error) {
      if (!isServerTrouble(error)) throw error;
      // A log that cannot be written stops the server, which is then not to blame.
      if (error.code === "server-failed") await this.close();
      const hide = (text: string): string => this.#gate?.passText(text) ?? "";
      const said = error.message.includes("Its stderr") ? "" : hide(this.#stderr).trim().slice(-STDERR_IN_ERROR);
      const message = `Server "${this.#options.server}" failed. ${hide(error.message)}${said && ` Its stderr ended with:\n${said}`}`;
      throw new RepriseError(error.code, message, EXIT.setup);
    }
  }
}
