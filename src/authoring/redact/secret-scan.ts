import { lineAt } from "../../base/document/text.ts";
import { stringifyJson } from "../../base/json/json.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import type { Item } from "../../cassette/contents.ts";
import { type Rewrite, rewriteEncoded } from "../../mcp/secrets/encodings.ts";
import { rewriteFields } from "../../mcp/secrets/fields.ts";
import type { Gate } from "../../mcp/secrets/gate.ts";
import { nameOfPlaceholder } from "../../mcp/secrets/placeholder.ts";
import { isDistinctive, type Secret } from "../../mcp/secrets/secrets.ts";
import { mayHoldSecret, secretsInArgument, secretsInText } from "../../mcp/secrets/traffic.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { Config } from "../../suite/config/config.ts";
import { gateFor, secretsOf } from "../../suite/config/config-gate.ts";
import { type Setting, taskSettings } from "../../suite/config/config-settings.ts";
import type { WrittenSecret } from "../../suite/config/written-secrets.ts";
import { readableParts } from "./binary-file.ts";
import { CONFIG_FILE, rewriteConfigText } from "./config-file.ts";
import { doubtfulValues, pathOf, secretsWrittenIn } from "./config-literals.ts";
import { findKnownKinds } from "./known-kinds.ts";
import { Places } from "./places.ts";
import { rewriteItem, rewriteJson } from "./rewrite-item.ts";
import type { SuiteFile } from "./suite-files.ts";
import { readTextFile, rewriteFileText } from "./text-file.ts";

/** Each call of secretlint has a fixed cost, so it is given much text at once. */
const BATCH_CHARACTERS = 4 * 2 ** 20;
const MAX_LISTED = 50;

/** Searches a suite for configured values, patterns and known kinds of credential, in every encoding. */
export class SecretScan {
  /** The kinds of secret at each place. Neither holds a secret. */
  readonly hits = new Map<string, Set<string>>();
  readonly #config: Config;
  readonly #settings: Setting[];
  readonly #written: WrittenSecret[];
  readonly #kept: string[];
  readonly #gate: Gate;
  readonly #found = new Map<string, Secret>();
  readonly #places = new Places();
  /** Numbered placeholders that the suite already has, which stand for other secrets than new ones will. */
  readonly #numbered = new Set<string>();
  #kinds: string[] = [];
  #batch: { text: string; placeOf(value: string): string }[] = [];
  #batched = 0;
  /** The secrets in the arguments of the batch. They wait, since secretlint may have a better name for one. */
  readonly #passed: [secret: Secret, place: string][] = [];

  /** A task's own sandbox and probes may hold secrets, as the config's may. */
  constructor(config: Config, tasks: readonly TaskSpec[] = []) {
    this.#config = config;
    this.#settings = tasks.flatMap(taskSettings);
    this.#written = secretsWrittenIn(config);
    this.#kept = secretsOf(config).kept;
    this.#gate = this.#newGate([], (placeholder) => {
      this.#kinds.push(nameOfPlaceholder(placeholder).replace(/#\d+$/, ""));
    });
  }

  /** For a config that is to be shipped: a secret of any length is a hit, and so is whatever looks random. */
  config(name: string): void {
    for (const { setting, kind } of this.#written) {
      this.#hit(`${name}, ${pathOf(setting)}`, kind === "random" ? "looks random" : "a secret, written out");
    }
  }

  /** Has `finish` remove the config's random values too, wherever else they stand. */
  doubtConfig(): void {
    for (const secret of doubtfulValues(this.#written)) this.#found.set(secret.value, secret);
  }

  /** Give a cassette's items in order. */
  item(cassette: string, item: Item): Promise<void> | undefined {
    rewriteItem(item, (part) => this.#watched(part));
    const text = "message" in item ? `${item.message.bytes}\n${stringifyJson(item.message.note)}` : stringifyJson(item);
    const place = `${cassette}, ${this.#places.of(item)}`;
    if ("message" in item && item.message.kind === "request") this.#arguments(item.message.bytes, place);
    return this.#note(text, place);
  }

  async file({ name, path, type }: SuiteFile): Promise<void> {
    await this.#note(this.#watched(name), `the name of ${name}`);
    if (type !== "file" && type !== "program") return;
    const file = readTextFile(path);
    if (name === CONFIG_FILE) this.config(name);
    if (file) return this.text(name, file.text);
    for await (const text of readableParts(path)) await this.#note(this.#watched(text), name);
  }

  text(name: string, text: string): Promise<void> | undefined {
    const hide: Rewrite = (part) => this.#gate.passText(part);
    const safe = name === CONFIG_FILE ? rewriteConfigText(this.#config, text, hide) : rewriteFileText(name, text, hide);
    let first = 0;
    if (safe !== text) while (safe[first] === text[first]) first++;
    const at = (offset: number): string => (offset < 0 ? name : `${name}:${lineAt(text, offset)}`);
    return this.#note(text, at(first), (value) => at(text.indexOf(value)));
  }

  json(place: string, text: string): Promise<void> | undefined {
    rewriteJson(text, (part) => this.#watched(part));
    return this.#note(text, place);
  }

  /** Ends the scan, and gives the rewrite that removes all that it found. */
  async finish(onHidden?: (placeholder: string) => void): Promise<Rewrite> {
    await this.#flush();
    const gate = this.#newGate([...this.#found.values()], onHidden);
    gate.passText([...this.#numbered].join(" "));
    return (text) => gate.passText(text);
  }

  /** The hits as lines. A place is redacted too, since a file or a take may be named after a secret. */
  async describeHits(): Promise<string> {
    const hide = await this.finish();
    const lines = [...this.hits].slice(0, MAX_LISTED).map(([place, kinds]) => `  ${place}: ${[...kinds].join(", ")}`);
    if (this.hits.size > MAX_LISTED) lines.push(`  and ${this.hits.size - MAX_LISTED} more places`);
    return lines.map(hide).join("\n");
  }

  async refuseHits(suite: string): Promise<void> {
    const hits = await this.describeHits();
    if (!hits) return;
    const next = `Remove them with "reprise redact ${suite}". List a name whose value is no secret under redact.keep. If a file's secrets are fake, pack takes it with --allow.`;
    throw new RepriseError(
      "secret-found",
      `Nothing was written, since ${suite} holds secrets:\n${hits}\n${next}`,
      EXIT.failed,
    );
  }

  #newGate(found: Secret[], onHidden?: (placeholder: string) => void): Gate {
    return gateFor(this.#config, { more: this.#settings }).with({
      secrets: found,
      decode: true,
      onHidden,
    });
  }

  /** A recording from before arguments were hidden, or an import, may have a password in the clear. */
  #arguments(request: Buffer, place: string): void {
    rewriteFields(request, (name, raw, decoded) => {
      const found = mayHoldSecret(name, raw) ? secretsInArgument(name, decoded(), this.#config.redact.keep ?? []) : [];
      for (const secret of found) if (isDistinctive(secret.value)) this.#passed.push([secret, place]);
      return undefined;
    });
  }

  /** What the gate knows has been reported, and keeps the placeholder that recording would have given it. */
  #find({ name, value }: Secret, place: string): void {
    const reported = this.#kinds.length;
    const isKnown = this.#gate.passText(value) !== value;
    this.#kinds.length = reported;
    if (isKnown || this.#kept.some((kept) => kept.includes(value))) return;
    if (!this.#found.has(value)) this.#found.set(value, { name, value });
    this.#hit(place, name);
  }

  #watched(text: string): string {
    this.#gate.passText(text);
    return text;
  }

  /** Files what the gate just found under `place`, and queues the text for secretlint. */
  #note(text: string, place: string, placeOf: (value: string) => string = () => place): Promise<void> | undefined {
    for (const kind of this.#kinds.splice(0)) this.#hit(place, kind);
    rewriteEncoded(text, (view) => {
      for (const found of view.match(/\$\{secret:[a-z-]+#\d+\}/g) ?? []) this.#numbered.add(found);
      this.#batch.push({ text: view, placeOf });
      this.#batched += view.length + 16;
      return view;
    });
    return this.#batched > BATCH_CHARACTERS ? this.#flush() : undefined;
  }

  async #flush(): Promise<void> {
    const batch = this.#batch.splice(0);
    this.#batched = 0;
    if (batch.length === 0) return;
    const found = await findKnownKinds(batch.map(({ text }) => text).join("\n"));
    const recognised = new Set(found.map(({ value }) => value));
    let [index, end] = [-1, 0];
    for (const { name, value, offset } of found.sort((a, b) => a.offset - b.offset)) {
      while (offset >= end) end += (batch[++index]?.text.length ?? 0) + 1;
      this.#find({ name, value }, batch[index]?.placeOf(value) ?? "");
    }
    const named = batch.flatMap(({ text, placeOf }) =>
      secretsInText(text, this.#config.redact.keep ?? []).map((secret) => [secret, placeOf(secret.value)] as const),
    );
    for (const [secret, place] of [...this.#passed.splice(0), ...named]) {
      if (!recognised.has(secret.value)) this.#find(secret, place);
    }
  }

  #hit(place: string, kind: string): void {
    this.hits.set(place, (this.hits.get(place) ?? new Set<string>()).add(kind));
  }
}
