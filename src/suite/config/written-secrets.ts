/** A config is made to be committed and shared, so it should ask the environment for a secret, and not spell it out. */

import type { Gate } from "../../mcp/secrets/gate.ts";
import { type Part, partsOf } from "../../mcp/secrets/parts.ts";
import { isKept } from "../../mcp/secrets/secrets.ts";
import { spellingsOf } from "../../mcp/secrets/spellings.ts";
import { isSecret, randomStretches } from "../../mcp/secrets/weigh.ts";
import type { Config } from "./config.ts";
import { gateFor } from "./config-gate.ts";
import type { Setting } from "./config-settings.ts";

export interface WrittenSecret {
  setting: Setting;
  /** `random` is a value of which only its looks are suspect. */
  kind: "secret" | "random";
  /** The name that `redact.keep` would list. */
  name: string;
  /** Whether its name says that it only identifies something. */
  isId: boolean;
  /** The stretches of the setting's text that must go. */
  stretches: string[];
}

const VARIABLES = /(\$\{[^}]*\})/;
/** What a setting starts with that is never secret: a flag, a variable's or a header's name, and a scheme. */
const LEAD = /^(?:-{0,2}[\w.-]+(?:=(?![=]*$)|: +))?(?:(?:Bearer|Basic|Token) +)?/i;

/** The settings that spell out a secret, however short, or something that looks random. */
export function writtenSecrets(config: Config, settings: readonly Setting[]): WrittenSecret[] {
  const { env: configured, keep = [] } = config.redact;
  const gate = gateFor(config);
  return settings.flatMap((setting): WrittenSecret[] => {
    const tops = setting.parts();
    const all = tops.flatMap(partsOf);
    const kept = all.flatMap(({ name, value }) => (isKept(name, keep) && !configured.includes(name) ? [value] : []));
    const isOpen = (value: string): boolean => !kept.some((other) => other.includes(value));
    const isDeclared = ({ name, value }: Part): boolean => configured.includes(name) && !value.includes("${");
    const secrets = all.filter((one) => one.value && isOpen(one.value) && (isDeclared(one) || isSecret(one)));
    const found = { setting, name: tops[0]?.name ?? "", isId: tops[0]?.role === "identifier" };
    const stretches = [...secrets.map(({ value }) => value), ...knownStretches(setting.text, gate)].filter(isOpen);
    const random = randomStretches(setting.text).filter(isOpen);
    if (stretches.length > 0) return [{ ...found, kind: "secret", stretches }];
    return random.length > 0 ? [{ ...found, kind: "random", stretches: random }] : [];
  });
}

/** What the gate would replace: another setting's secret, a token of a known shape, or a match of a pattern. */
function knownStretches(text: string, gate: Gate): string[] {
  const stretches: string[] = [];
  const watched = gate.with({ onHidden: (_, value) => stretches.push(value) });
  for (const [index, piece] of text.split(VARIABLES).entries()) if (index % 2 === 0) watched.passText(piece);
  return stretches;
}

/** Chooses the variables that take the place of secrets. Two values never get one name. */
export class Variables {
  readonly #values = new Map<string, string>();
  readonly #labelOf: (secret: WrittenSecret) => string;

  constructor(labelOf: (secret: WrittenSecret) => string = ownName) {
    this.#labelOf = labelOf;
  }

  /** The setting's text with variables for its secrets. Their names are added to `names`. */
  replace(secret: WrittenSecret, names: Set<string>): string {
    const {
      setting: { path, text },
      stretches,
    } = secret;
    const variable = (value: string): string => {
      const chosen = this.#nameFor(this.#labelOf(secret).replace(/\W+/g, "_").toUpperCase(), value);
      names.add(chosen);
      return `\${env:${chosen}}`;
    };
    const isWord = typeof path.at(-1) === "number";
    const written = (isWord ? LEAD : /^(?:(?:Bearer|Basic|Token) +)?/i).exec(text)?.[0] ?? "";
    const lead = stretches.every((stretch) => !text.includes(stretch) || text.includes(stretch, written.length))
      ? written
      : "";
    const rest = text.slice(lead.length);
    if (!VARIABLES.test(rest)) return lead + variable(rest);
    // A variable's value is not expanded again, so `${workdir}` and its like must stay in the file.
    const spellings = stretches.flatMap(spellingsOf).sort((a, b) => b.length - a.length);
    const inPiece = (piece: string): string => {
      const spelling = spellings.find((one) => standsAlone(piece, one) !== -1);
      if (spelling === undefined) return piece;
      const at = standsAlone(piece, spelling);
      return inPiece(piece.slice(0, at)) + variable(spelling) + piece.slice(at + spelling.length);
    };
    return (
      lead +
      rest
        .split(VARIABLES)
        .map((piece, index) => (index % 2 ? piece : inPiece(piece)))
        .join("")
    );
  }

  #nameFor(label: string, value: string): string {
    let name = label;
    for (let copy = 2; (this.#values.get(name) ?? value) !== value; copy++) name = `${label}_${copy}`;
    this.#values.set(name, value);
    return name;
  }
}

/** The last place where a value stands that is not the start of a URL, or a user's name that a short password repeats. */
function standsAlone(text: string, value: string): number {
  let at = text.lastIndexOf(value);
  const isElse = (): boolean => value.length < 12 && /^[\w:]/.test(text.slice(at + value.length));
  while (at > 0 && isElse()) at = text.lastIndexOf(value, at - 1);
  return at !== -1 && isElse() ? -1 : at;
}

/** The name of its variable, flag or header, or else its place in a command. */
export function ownName({ setting, name }: WrittenSecret): string {
  const last = setting.path.at(-1);
  return name === "argument" && typeof last === "number" ? `arg_${last + 1}` : name;
}
