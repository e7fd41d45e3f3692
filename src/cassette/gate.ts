import { endOfString } from "../wire/json.ts";
import { WORKDIR } from "../wire/workdir.ts";
import { type Secret, spellingsOf, TOKEN_SHAPES } from "./secrets.ts";

export interface GateOptions {
  secrets?: readonly Secret[];
  /** The user's own shapes of secret. */
  patterns?: readonly RegExp[];
  /** The spellings of a sandbox's folder, each stored as `${workdir}`. */
  workdirs?: readonly string[];
}

export interface Passed {
  bytes: Buffer;
  redacted: boolean;
}

export const SECRET_PREFIX = "${secret:";

/** A placeholder for a secret known only by its shape: the kind, then its number in order of appearance. */
export const NUMBERED_PLACEHOLDER = /\$\{secret:([a-z-]+)#(\d+)\}/g;

const SHAPE_KINDS = Object.keys(TOKEN_SHAPES);
const ANY_SHAPE = Object.values(TOKEN_SHAPES).join("|");
/** A token starts a word, where an escape such as `\n` or `%20` counts as a space. */
const SHAPES = new RegExp(
  String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-Fa-f]{2})(?:${Object.values(TOKEN_SHAPES)
    .map((shape) => `(${shape})`)
    .join("|")})`,
  "g",
);
/** An escape that could hide part of a secret or a path from a search of the raw bytes. */
const HIDING_ESCAPE = String.raw`\\(?:/|u00[2-7])`;

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The longest stretch that every way of writing this text in JSON leaves alone. */
function plainPart(text: string): string {
  return text.split(/[^ !#-[\]-~]/).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/**
 * Everything passes here before it is written or matched. Secrets become named placeholders and a sandbox's folder
 * becomes `${workdir}`. Only the insides of JSON strings change, and only the strings that hold one of these.
 */
export class Gate {
  readonly #options: GateOptions;
  /** From each spelling of a known secret to its placeholder. */
  readonly #known = new Map<string, string>();
  readonly #numbered = new Map<string, string>();
  readonly #lastNumber = new Map<string, number>();
  readonly #folders: RegExp | undefined;
  #values: RegExp | undefined;
  /** Matches all raw JSON that needs a closer look, and little else. */
  #suspect = /(?:)/;

  constructor(options: GateOptions = {}) {
    this.#options = { ...options, secrets: [] };
    const folders = [...(options.workdirs ?? [])].sort((a, b) => b.length - a.length).map(escapeRegExp);
    this.#folders = folders.length
      ? new RegExp(String.raw`(?<=^|[^\w.}-]|\\[nrt])(?:${folders.join("|")})(?![\w-]|\.\w)`, "g")
      : undefined;
    this.add(options.secrets ?? []);
  }

  get sandboxed(): boolean {
    return this.#folders !== undefined;
  }

  /** The same secrets, for a connection with its own folder and its own numbering. */
  with({ secrets = [], patterns = [], workdirs = this.#options.workdirs }: GateOptions): Gate {
    return new Gate({
      secrets: [...(this.#options.secrets ?? []), ...secrets],
      patterns: [...(this.#options.patterns ?? []), ...patterns],
      workdirs,
    });
  }

  /** Adds secrets that became known later, such as a refreshed token. */
  add(secrets: readonly Secret[]): void {
    for (const secret of secrets) {
      if (!secret.value || this.#known.has(secret.value)) continue;
      const earlier = this.#options.secrets ?? [];
      const namesakes = earlier.filter(({ name }) => name === secret.name).length;
      const name = secret.name.replace(/[^\w.-]/g, "_") + (namesakes ? `.${namesakes + 1}` : "");
      this.#options.secrets = [...earlier, secret];
      for (const spelling of spellingsOf(secret.value)) {
        if (spelling === secret.value || !this.#known.has(spelling))
          this.#known.set(spelling, `${SECRET_PREFIX}${name}}`);
      }
    }
    const spellings = [...this.#known.keys()].sort((a, b) => b.length - a.length);
    this.#values = spellings.length ? new RegExp(spellings.map(escapeRegExp).join("|"), "g") : undefined;
    const plain = [...spellings, ...(this.#options.workdirs ?? [])].map((text) => escapeRegExp(plainPart(text)));
    const suspects = [ANY_SHAPE, HIDING_ESCAPE, String.raw`\$\{(?:secret:|workdir\})`, ...new Set(plain)];
    this.#suspect = new RegExp(this.#options.patterns?.length ? "" : suspects.join("|"));
  }

  /** For JSON. The bytes come back as they are, unless something had to be replaced. */
  pass(bytes: Buffer): Passed {
    const raw = bytes.toString("latin1");
    if (!this.#suspect.test(raw)) return { bytes, redacted: false };
    const pieces: Buffer[] = [];
    let copied = 0;
    let redacted = false;
    for (let start = raw.indexOf('"'), end = 0; start !== -1; start = raw.indexOf('"', end)) {
      end = endOfString(raw, start);
      if (!this.#suspect.test(raw.slice(start, end))) continue;
      const literal = bytes.toString("utf8", start, end);
      const text = decode(literal);
      const safe = this.#hideSecrets(text);
      const stored = this.#encode(safe);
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
    return this.#folders ? safe.replace(this.#folders, () => WORKDIR) : safe;
  }

  /** Text that itself says `${workdir}` is written with an escape, so that replay does not take it for the folder. */
  #encode(text: string): string {
    const folders = this.#folders;
    if (!folders) return JSON.stringify(text);
    const parts = text.split(WORKDIR).map((part) => JSON.stringify(part.replace(folders, () => WORKDIR)).slice(1, -1));
    return `"${parts.join("\\u0024{workdir}")}"`;
  }

  #hideSecrets(text: string): string {
    for (const [, kind = "", number] of text.matchAll(NUMBERED_PLACEHOLDER)) {
      this.#lastNumber.set(kind, Math.max(Number(number), this.#lastNumber.get(kind) ?? 0));
    }
    let safe = this.#values ? text.replace(this.#values, (found) => this.#known.get(found) ?? found) : text;
    for (const pattern of this.#options.patterns ?? []) {
      const everywhere = new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`);
      safe = safe
        .split(/(\$\{secret:[^}]*\})/)
        .map((part, index) =>
          index % 2 ? part : part.replace(everywhere, (found) => found && this.#number("pattern", found)),
        )
        .join("");
    }
    return safe.replace(SHAPES, (found, ...groups) =>
      this.#number(SHAPE_KINDS[groups.indexOf(found)] ?? "token", found),
    );
  }

  #number(kind: string, value: string): string {
    let placeholder = this.#numbered.get(value);
    if (!placeholder) {
      const number = (this.#lastNumber.get(kind) ?? 0) + 1;
      placeholder = `${SECRET_PREFIX}${kind}#${number}}`;
      this.#lastNumber.set(kind, number);
      this.#numbered.set(value, placeholder);
    }
    return placeholder;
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
