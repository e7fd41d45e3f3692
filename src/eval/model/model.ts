import { setTimeout as sleep } from "node:timers/promises";
import { EXIT, hasCode, RepriseError } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import { MIN_SECRET_LENGTH } from "../../mcp/secrets/secrets.ts";
import { clientFor, EFFORTS } from "./clients.ts";
import { type Concession, concessionFor } from "./concessions.ts";
import { type Api, type Endpoint, endpointOf } from "./endpoint.ts";
import { addUsage, hasTokens, Ledger, type Usage } from "./ledger.ts";
import type { ModelOptions } from "./model-options.ts";
import { streamTurn, type Turn, type TurnRequest } from "./stream-turn.ts";
import { adviceOnTools, type Trouble, troubleWithError, troubleWithTurn } from "./trouble.ts";

const MAX_TRIES = 5;
const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 300_000;
const MAX_REPLY_MS = 600_000;

/** Checks the key, the address and the price, and sends nothing. Models that share a ledger share its cap. */
export function openModel(id: string, options: ModelOptions = {}, ledger: Ledger = new Ledger(options)): Model {
  wholeNumber("--max-tokens", options.maxTokens, 1);
  const endpoint = endpointOf(id, options);
  const levels = EFFORTS[endpoint.api];
  if (options.effort !== undefined && levels && !levels.includes(options.effort))
    throw new RepriseError("usage", `For "${id}", --effort must be one of ${levels.join(", ")}.`);
  ledger.requirePrice(id);
  return new Model(id, endpoint, options, ledger);
}

/** Whether an error means that asking the model about anything else is pointless too. */
export function endsAllRequests(error: unknown): boolean {
  return hasCode(error, "spending-cap", "model-unusable");
}

export class Model {
  readonly id: string;
  readonly ledger: Ledger;
  readonly #endpoint: Endpoint;
  readonly #options: ModelOptions;
  readonly #concessions = new Set<Concession>();
  #hasTakenTools = false;

  constructor(id: string, endpoint: Endpoint, options: ModelOptions, ledger: Ledger) {
    this.id = id;
    this.ledger = ledger;
    this.#endpoint = endpoint;
    this.#options = options;
  }

  get api(): Api {
    return this.#endpoint.api;
  }

  get url(): string {
    return this.#endpoint.url;
  }

  /** A reply with text or calls in it, or that ends the work of its calls. Anything less is asked for again, and in the end is a set-up error. */
  async turn(request: TurnRequest): Promise<Turn> {
    for (let tries = 1; ; tries++) {
      this.ledger.requireFunds();
      const started = performance.now();
      const outcome = await this.#try(request);
      if (!("cause" in outcome)) return { ...outcome, text: this.#withoutKey(outcome.text) };
      const { cause, hopeless, retryAfterMs } = outcome;
      const delay = retryAfterMs ?? FIRST_DELAY_MS * 2 ** (tries - 1) * (0.5 + Math.random());
      if (hopeless || tries === MAX_TRIES || delay > MAX_DELAY_MS) throw this.#failure(outcome, tries);
      const sentence = this.#withoutKey(`The model "${this.id}" ${cause}.`);
      this.#options.onRetry?.(sentence, delay);
      request.onSetback?.(sentence, performance.now() - started + delay);
      await sleep(delay, undefined, { signal: request.signal });
    }
  }

  async #try(request: TurnRequest): Promise<Turn | Trouble> {
    const deadline = AbortSignal.timeout(MAX_REPLY_MS);
    const givenUp = new AbortController();
    const signal = AbortSignal.any([deadline, givenUp.signal, ...(request.signal ? [request.signal] : [])]);
    // Another request may learn of one while this is under way.
    const made = new Set(this.#concessions);
    const temperature = made.has("no-temperature") ? undefined : request.temperature;
    const { effort, maxTokens } = this.#options;
    const client = await clientFor(this.#endpoint, effort, made);
    let metered = false;
    const charge = (reported: Usage): void => {
      const usage = this.ledger.charge(this.id, reported);
      metered ||= hasTokens(usage) || usage.cost !== undefined;
      if (request.usage) addUsage(request.usage, usage);
    };
    try {
      const turn = await streamTurn(client, { ...request, temperature, signal }, maxTokens, charge);
      this.#hasTakenTools ||= Boolean(request.tools?.length);
      const trouble = troubleWithTurn(turn, request);
      if (!trouble && !metered) this.ledger.noteUnmetered(this.id);
      return trouble ?? turn;
    } catch (error) {
      // The endpoint would otherwise write the rest of a reply that no one reads, and bill it.
      givenUp.abort();
      request.signal?.throwIfAborted();
      if (deadline.aborted) return { cause: `did not finish its reply in ${MAX_REPLY_MS / 1000} s` };
      const trouble = troubleWithError(error);
      if (!trouble.hopeless) return trouble;
      const concession = concessionFor(trouble.cause, this.#endpoint.api, made);
      if (!concession)
        return trouble.hopeless === "request" && !trouble.advice ? this.#refusal(trouble, request) : trouble;
      this.#concessions.add(concession);
      return this.#try(request);
    }
  }

  /** A refusal of what every request holds stops the command, where it would otherwise fail each attempt in turn. */
  #refusal({ cause }: Trouble, { tools = [] }: TurnRequest): Trouble {
    if (this.#options.effort !== undefined && /effort|thinking.?level/i.test(cause))
      return { cause, hopeless: "model", advice: "Give another --effort, or none." };
    const advice = adviceOnTools(cause, tools);
    // Tasks can differ in their tools, so a model that has taken some is left to go on with the rest.
    if (advice && !this.#hasTakenTools) return { cause, hopeless: "model", advice };
    return { cause, hopeless: "request", advice };
  }

  #failure({ cause, hopeless, retryAfterMs = 0, ...trouble }: Trouble, tries: number): RepriseError {
    const { url, keyName } = this.#endpoint;
    const throttled = retryAfterMs > MAX_DELAY_MS;
    const unusable = hopeless === "model" || throttled || cause.startsWith("could not be reached");
    const advice = throttled
      ? `It asks for a wait of ${Math.ceil(retryAfterMs / 60_000)} minutes; run the command again then.`
      : (trouble.advice ?? (unusable ? `Check the model's name, --base-url and ${keyName}.` : ""));
    const message = `The model "${this.id}" at ${url} ${cause}${tries > 1 ? `, after ${tries} tries` : ""}.${advice && ` ${advice}`}`;
    return new RepriseError(unusable ? "model-unusable" : "model-failed", this.#withoutKey(message), EXIT.setup);
  }

  /** Endpoints quote the key in their errors, and what is said here ends up in files. */
  #withoutKey(text: string): string {
    const { key, keyName } = this.#endpoint;
    return key.length < MIN_SECRET_LENGTH ? text : text.replaceAll(key, () => `\${secret:${keyName}}`);
  }
}
