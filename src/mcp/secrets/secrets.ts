/** The one detector of secrets in settings. `record`, `init`, `pack` and `redact` all ask it. */

import { mentionsSecret, roleOf } from "./names.ts";
import { type Part, part, partsOf, partsOfCommand, withoutScheme } from "./parts.ts";
import { isSecret } from "./weigh.ts";

export interface Secret {
  /** The variable or header that it came from, which names its placeholder. */
  name: string;
  value: string;
  /** Set for a short one, which is replaced only between these. */
  around?: [before: string, after: string];
}

/** The config's `redact.env` and `redact.keep`. */
export interface SecretRules {
  /** Names of variables that the user declared secret. Their values are replaced whatever their length. */
  configured?: readonly string[];
  /** Names of variables, headers, flags and fields whose values are no secret. */
  keep?: readonly string[];
}

export interface SecretSources extends SecretRules {
  env?: Readonly<Record<string, string | undefined>>;
  headers?: Readonly<Record<string, string>>;
  /** The words of a server's command. */
  args?: readonly string[];
}

export interface Findings {
  secrets: Secret[];
  /** The names of those that are too short to replace wherever they stand. */
  tooShort: string[];
  /** Values that are left alone, although a cassette that was recorded under other rules may hide them. */
  ordinary: Secret[];
  /** The values that `keep` names. */
  kept: string[];
}

/** A shorter value is too likely to be an ordinary word, and replacing it would garble the recording. */
export const MIN_SECRET_LENGTH = 12;

/** Whether the name alone suggests a secret, for when there is no value to weigh. */
export function looksSecret(name: string): boolean {
  const role = roleOf(name);
  return role === "key" ? /key|auth|dsn|token/i.test(name) : role !== "none" && role !== "identifier";
}

/** Whether a value can be replaced wherever it stands. Eight characters do, if they are neither a word nor a number. */
export function isDistinctive(value: string): boolean {
  return value.length >= MIN_SECRET_LENGTH || (value.length >= 8 && /[a-z]/i.test(value) && /[^a-z _-]/i.test(value));
}

export function findSecrets({ env = {}, headers = {}, args = [], ...rules }: SecretSources): Findings {
  const sent = Object.entries(headers).map(([name, value]) => headerPart(name, value));
  return weighParts([...variableParts(env), ...partsOfCommand(args), ...sent], rules);
}

export function variableParts(env: Readonly<Record<string, string | undefined>>): Part[] {
  // To a shell, `PWD` is the current folder.
  const names = Object.keys(env).filter((name) => name !== "PWD");
  return names.sort().map((name) => part(name, env[name] ?? ""));
}

export function headerPart(name: string, value: string): Part {
  const header = part(name.toLowerCase(), withoutScheme(value));
  return header.role === "none" ? { ...header, role: "unnamed" } : header;
}

export function weighParts(settings: readonly Part[], { configured = [], keep = [] }: SecretRules): Findings {
  const found: Findings = { secrets: [], tooShort: [], ordinary: [], kept: [] };
  const parts = settings.flatMap((setting) => (setting.value ? partsOf(setting) : []));
  found.kept = parts.flatMap(({ name, value }) => (isKept(name, keep) && !configured.includes(name) ? [value] : []));
  for (const one of parts) {
    const { name, value, role, around } = one;
    if (configured.includes(name)) found.secrets.push({ name, value });
    else if (found.kept.includes(value) || !isSecret(one)) {
      if (value.length >= MIN_SECRET_LENGTH && mentionsSecret(name)) found.ordinary.push({ name, value });
      // So few characters cannot show whether they are made up.
      else if (role === "key" && /^[^.]*key$/i.test(name) && value.length > 5 && !found.kept.includes(value))
        found.tooShort.push(name);
    } else if (isDistinctive(value)) found.secrets.push({ name, value });
    else {
      if (around) found.secrets.push({ name, value, around });
      found.tooShort.push(name);
    }
  }
  return { ...found, tooShort: [...new Set(found.tooShort)] };
}

/** A name in `keep` covers all that its value holds, in any case, and with or without a flag's dashes. */
export function isKept(name: string, keep: readonly string[]): boolean {
  const plain = (text: string): string => `.${text.replace(/^-+/, "").toLowerCase()}.`;
  return keep.some((kept) => plain(name).includes(plain(kept)));
}
