import { endOfString } from "../../base/json/json.ts";
import { outsidePlaceholders, rewriteEncoded } from "./encodings.ts";
import { decodeLiteral, rewriteFields } from "./fields.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { Numbering } from "./numbering.ts";
import { NUMBERED_PLACEHOLDER, SECRET_PREFIX, type SecretValues } from "./placeholder.ts";
import { SandboxNames } from "./sandbox-names.ts";
import { type Findings, isDistinctive, type Secret } from "./secrets.ts";
import { escapeRegExp, Suspects } from "./suspects.ts";
import { holdsToken, TOKEN_SHAPES, TOKENS } from "./token-shapes.ts";
import { mayHoldSecret, secretsInArgument } from "./traffic.ts";

export { escapeRegExp, NUMBERED_PLACEHOLDER, SECRET_PREFIX };

export interface GateOptions extends Partial<Readonly<Findings>> {
  /** The user's own shapes of secret. */
  patterns?: readonly RegExp[];
  /** The names of arguments that are no secret. */
  keep?: readonly string[];
  /** The spellings of a sandbox's folder, each stored as `${workdir}`. */
  workdirs?: readonly string[];
  /** Decode JSON escapes, URLs and base64 in search of every shape. It is slow, and implied by `patterns`. */
  decode?: boolean;
  /** Told of each secret that is replaced. */
  onHidden?(placeholder: string, value: string): void;
}

export interface Passed {
  bytes: Buffer;
  redacted: boolean;
}

const SHAPE_KINDS = Object.keys(TOKEN_SHAPES);
/** Clients check that these fields of a result are base64, so a placeholder goes inside the encoding. */
const BASE64_FIELD = /"(?:blob|data)"\s*:\s*$/;
/** Each one slows the search of every later message. Any more are hidden only in the argument that brings them. */
const MAX_PASSED_SECRETS = 200;

/**
 * Everything passes here before it is written or matched. Secrets become placeholders and a sandbox's folder becomes
 * `${workdir}`. Only the insides of JSON strings change, and only the strings that hold one of these.
 */
export class Gate {
  /** The placeholders that this gate has written, and any other that was made from the same first one. */
  readonly hidden: Set<string>;
  readonly #options: GateOptions;
  /** The gate of the take, if this is a connection's. */
  readonly #parent: Gate | undefined;
  readonly #known: KnownSecrets;
  /** What the agent passed as arguments on the connections made from this gate. An echo may come by any of them. */
  #passed: KnownSecrets | undefined;
  readonly #numbering = new Numbering();
  /** What the numbered placeholders of this gate and its connections stand for. Undefined where those disagree. */
  readonly #numbered = new Map<string, string | undefined>();
  readonly #folders: SandboxNames | undefined;
  readonly #patterns: readonly RegExp[];
  readonly #decodes: boolean;
  /** Made anew when more secrets are known than it was made for. */
  #suspects: { known: number; filter: Suspects } | undefined;

  constructor(options: GateOptions = {}, parent?: Gate) {
    this.#options = options;
    this.#parent = parent;
    this.#known = parent ? parent.#known : new KnownSecrets();
    this.hidden = parent?.hidden ?? new Set();
    this.#folders = options.workdirs?.length ? new SandboxNames(options.workdirs) : undefined;
    this.#patterns = (options.patterns ?? []).map((one) => new RegExp(one, `${one.flags.replace(/[gy]/g, "")}g`));
    this.#decodes = options.decode === true || this.#patterns.length > 0;
    this.add(options.secrets ?? [], options.ordinary);
  }

  get sandboxed(): boolean {
    return this.#folders !== undefined;
  }

  /** What the placeholders of settings stand for. Like `values`, but it costs nothing. */
  get namedValues(): SecretValues {
    return this.#known.values;
  }

  /** What each placeholder stands for, as far as this gate knows. It must never be written anywhere. */
  get values(): SecretValues {
    if (this.#numbered.size === 0) return this.#known.values;
    const numbered = [...this.#numbered].filter((entry): entry is [string, string] => entry[1] !== undefined);
    return new Map([...this.#passedSecrets().flatMap(({ values }) => [...values]), ...this.#known.values, ...numbered]);
  }

  /** A gate for a take or a connection, with its own folder and numbering. A secret added to either is known to both. */
  with({ patterns = [], workdirs = this.#options.workdirs, ...rest }: GateOptions): Gate {
    const { keep, kept } = this.#options;
    const gate = new Gate({ keep, kept, ...rest, patterns: [...this.#patterns, ...patterns], workdirs }, this);
    if (workdirs === this.#options.workdirs && this.#passedSecrets().length === 0) gate.#suspects = this.#filter();
    return gate;
  }

  /** Adds secrets that became known later, such as a refreshed token. */
  add(secrets: readonly Secret[], ordinary: readonly Secret[] = []): void {
    this.#known.add(secrets);
    this.#known.remember(ordinary);
  }

  /** For JSON. The bytes come back as they are, unless something had to be replaced. */
  pass(bytes: Buffer): Passed {
    const raw = bytes.toString("latin1");
    if (!this.#isSuspect(raw)) return { bytes, redacted: false };
    const pieces: Buffer[] = [];
    let copied = 0;
    let redacted = false;
    for (let start = raw.indexOf('"'), end = 0; start !== -1; start = raw.indexOf('"', end)) {
      end = endOfString(raw, start);
      if (!this.#isSuspect(raw.slice(start, end))) continue;
      const text = decodeLiteral(bytes.toString("utf8", start, end));
      const isBase64 = BASE64_FIELD.test(raw.slice(Math.max(0, start - 12), start));
      const safe = this.#hideSecrets(isBase64 ? rewriteEncoded(text, this.#hidePlain) : text);
      const stored = this.#folders?.toJson(safe) ?? JSON.stringify(safe);
      if (stored === JSON.stringify(text)) continue;
      redacted ||= safe !== text;
      pieces.push(bytes.subarray(copied, start), Buffer.from(stored));
      copied = end;
    }
    return { bytes: copied === 0 ? bytes : Buffer.concat([...pieces, bytes.subarray(copied)]), redacted };
  }

  /** For an agent's request, before `pass`: replaces arguments such as `password`, and learns to find their echoes. */
  hideArguments(request: Buffer): Buffer {
    return rewriteFields(request, (name, raw, decoded) => {
      if (!mayHoldSecret(name, raw)) return undefined;
      const text = decoded();
      this.#numbering.notice(text);
      const found = secretsInArgument(name, text, this.#options.keep ?? []).filter(({ value }) => this.#isNew(value));
      if (found.length === 0) return undefined;
      const take = this.#parent ?? this;
      take.#passed ??= new KnownSecrets();
      const echoed = found.filter(({ value, around }) => around ?? isDistinctive(value));
      if (take.#passed.values.size < MAX_PASSED_SECRETS) take.#passed.add(echoed);
      const own = new KnownSecrets();
      own.add(found);
      return own.hide(text, this.#numberPassed);
    });
  }

  /** For what is not JSON: noise, stderr and final answers. */
  passText(text: string): string {
    const safe = this.#hideSecrets(text);
    return this.#folders?.hide(safe) ?? safe;
  }

  #isNew(value: string): boolean {
    if (holdsToken(value) || this.#patterns.some((pattern) => value.search(pattern) !== -1)) return false;
    return this.#known.hide(value, String) === value && !this.#isKept(value);
  }

  #isKept(value: string): boolean {
    return this.#options.kept?.some((kept) => kept.includes(value)) === true;
  }

  #passedSecrets(): KnownSecrets[] {
    return [this, this.#parent].flatMap((gate) => (gate ? (gate.#passed ?? []) : []));
  }

  #filter(): { known: number; filter: Suspects } {
    const take = this.#parent ?? this;
    const known =
      this.#known.spellings.size + (this.#passed?.spellings.size ?? 0) + (take.#passed?.spellings.size ?? 0);
    if (this.#suspects?.known !== known) {
      const secrets = [this.#known, ...this.#passedSecrets()].flatMap(({ spellings }) => [...spellings.keys()]);
      const texts = [...secrets, ...(this.#folders?.placeholders.keys() ?? [])];
      this.#suspects = { known, filter: new Suspects(texts, Object.values(TOKEN_SHAPES)) };
    }
    return this.#suspects;
  }

  /** A user's pattern is written for decoded text, so with one every string needs a closer look. */
  #isSuspect(raw: string): boolean {
    return this.#decodes || this.#filter().filter.test(raw);
  }

  #hideSecrets(text: string): string {
    return this.#decodes ? rewriteEncoded(this.#known.hide(text, this.#named), this.#hidePlain) : this.#hidePlain(text);
  }

  readonly #hidePlain = (text: string): string => {
    this.#numbering.notice(text);
    let safe = this.#known.hide(text, this.#named);
    for (const passed of this.#passedSecrets()) safe = passed.hide(safe, this.#numberPassed);
    for (const pattern of this.#patterns) {
      safe = outsidePlaceholders(safe, (part) =>
        part.replace(pattern, (found) => found && this.#number("pattern", found)),
      );
    }
    return safe.replace(TOKENS, (found, ...groups) =>
      this.#isKept(found) ? found : this.#number(SHAPE_KINDS[groups.indexOf(found)] ?? "token", found),
    );
  };

  readonly #named = (placeholder: string, { value }: Pick<Secret, "value">): string => {
    this.hidden.add(placeholder);
    this.#options.onHidden?.(placeholder, value);
    return placeholder;
  };

  readonly #numberPassed = (_: string, { name, value }: Secret): string => this.#number(name, value);

  #number(kind: string, value: string): string {
    const placeholder = this.#numbering.of(kind, value);
    for (const gate of this.#parent ? [this, this.#parent] : [this]) {
      const agrees = !gate.#numbered.has(placeholder) || gate.#numbered.get(placeholder) === value;
      gate.#numbered.set(placeholder, agrees ? value : undefined);
    }
    return this.#named(placeholder, { value });
  }
}
