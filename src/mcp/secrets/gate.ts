import { endOfString } from "../../base/json/json.ts";
import { outsidePlaceholders, rewriteEncoded } from "./encodings.ts";
import { KnownSecrets, SECRET_PREFIX } from "./known-secrets.ts";
import { SandboxNames } from "./sandbox-names.ts";
import { type Secret, TOKEN_SHAPES } from "./secrets.ts";
import { escapeRegExp, Suspects } from "./suspects.ts";

export { escapeRegExp, SECRET_PREFIX };

export interface GateOptions {
  secrets?: readonly Secret[];
  /** The user's own shapes of secret. */
  patterns?: readonly RegExp[];
  /** The spellings of a sandbox's folder, each stored as `${workdir}`. */
  workdirs?: readonly string[];
  /** Decode JSON escapes, URLs and base64 in search of every shape. It is slow, and implied by `patterns`. */
  decode?: boolean;
  /** Told of each secret that is replaced. */
  onHidden?(placeholder: string): void;
}

export interface Passed {
  bytes: Buffer;
  redacted: boolean;
}

/** A placeholder for a secret known only by its shape: the kind, then its number in order of appearance. */
export const NUMBERED_PLACEHOLDER = /\$\{secret:([a-z-]+)#(\d+)\}/g;

const SHAPE_KINDS = Object.keys(TOKEN_SHAPES);
/** A token starts a word, where an escape such as `\n` or `%20` counts as a space. */
const SHAPES = new RegExp(
  String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-Fa-f]{2})(?:${Object.values(TOKEN_SHAPES)
    .map((shape) => `(${shape})`)
    .join("|")})`,
  "g",
);

/** Clients check that these fields of a result are base64, so a placeholder goes inside the encoding. */
const BASE64_FIELD = /"(?:blob|data)"\s*:\s*$/;

/**
 * Everything passes here before it is written or matched. Secrets become named placeholders and a sandbox's folder
 * becomes `${workdir}`. Only the insides of JSON strings change, and only the strings that hold one of these.
 */
export class Gate {
  readonly #options: GateOptions;
  readonly #known: KnownSecrets;
  readonly #numbered = new Map<string, string>();
  readonly #lastNumber = new Map<string, number>();
  readonly #folders: SandboxNames | undefined;
  readonly #patterns: readonly RegExp[];
  readonly #decodes: boolean;
  /** Made anew when more secrets are known than it was made for. */
  #suspects: { known: number; filter: Suspects } | undefined;

  constructor(options: GateOptions = {}, known: KnownSecrets = new KnownSecrets()) {
    this.#options = options;
    this.#known = known;
    this.#folders = options.workdirs?.length ? new SandboxNames(options.workdirs) : undefined;
    this.#patterns = (options.patterns ?? []).map((one) => new RegExp(one, `${one.flags.replace(/[gy]/g, "")}g`));
    this.#decodes = options.decode === true || this.#patterns.length > 0;
    this.add(options.secrets ?? []);
  }

  get sandboxed(): boolean {
    return this.#folders !== undefined;
  }

  /** A gate for a connection with its own folder and its own numbering. A secret added to either is known to both. */
  with({ patterns = [], workdirs = this.#options.workdirs, ...rest }: GateOptions): Gate {
    const gate = new Gate({ ...rest, patterns: [...this.#patterns, ...patterns], workdirs }, this.#known);
    if (workdirs === this.#options.workdirs) gate.#suspects = this.#filter();
    return gate;
  }

  /** Adds secrets that became known later, such as a refreshed token. */
  add(secrets: readonly Secret[]): void {
    this.#known.add(secrets);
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
      const literal = bytes.toString("utf8", start, end);
      const text = decode(literal);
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

  /** For what is not JSON: noise, stderr and final answers. */
  passText(text: string): string {
    const safe = this.#hideSecrets(text);
    return this.#folders?.hide(safe) ?? safe;
  }

  #filter(): { known: number; filter: Suspects } {
    const { placeholders } = this.#known;
    if (this.#suspects?.known !== placeholders.size) {
      const texts = [...placeholders.keys(), ...(this.#folders?.placeholders.keys() ?? [])];
      this.#suspects = { known: placeholders.size, filter: new Suspects(texts, Object.values(TOKEN_SHAPES)) };
    }
    return this.#suspects;
  }

  /** A user's pattern is written for decoded text, so with one every string needs a closer look. */
  #isSuspect(raw: string): boolean {
    return this.#decodes || this.#filter().filter.test(raw);
  }

  #hideSecrets(text: string): string {
    return this.#decodes ? rewriteEncoded(this.#known.hide(text, this.#told), this.#hidePlain) : this.#hidePlain(text);
  }

  readonly #hidePlain = (text: string): string => {
    for (const [, kind = "", number] of text.includes(SECRET_PREFIX) ? text.matchAll(NUMBERED_PLACEHOLDER) : []) {
      this.#lastNumber.set(kind, Math.max(Number(number), this.#lastNumber.get(kind) ?? 0));
    }
    let safe = this.#known.hide(text, this.#told);
    for (const pattern of this.#patterns) {
      safe = outsidePlaceholders(safe, (part) =>
        part.replace(pattern, (found) => found && this.#number("pattern", found)),
      );
    }
    return safe.replace(SHAPES, (found, ...groups) =>
      this.#number(SHAPE_KINDS[groups.indexOf(found)] ?? "token", found),
    );
  };

  readonly #told = (placeholder: string): string => {
    this.#options.onHidden?.(placeholder);
    return placeholder;
  };

  #number(kind: string, value: string): string {
    let placeholder = this.#numbered.get(value);
    if (!placeholder) {
      const number = (this.#lastNumber.get(kind) ?? 0) + 1;
      placeholder = `${SECRET_PREFIX}${kind}#${number}}`;
      this.#lastNumber.set(kind, number);
      this.#numbered.set(value, placeholder);
    }
    return this.#told(placeholder);
  }
}

/** A malformed string is searched as it stands. */
function decode(literal: string): string {
  try {
    return JSON.parse(literal);
  } catch {
    return literal.slice(1, -1);
  }
}
