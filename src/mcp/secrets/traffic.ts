/** Secrets that no setting holds, and that only their name in a message or a file gives away. */

import { type Role, roleOf } from "./names.ts";
import { namedValuesIn, type Part, partsOf } from "./parts.ts";
import { looksMadeUp, looksRandom } from "./randomness.ts";
import { isDistinctive, isKept, MIN_SECRET_LENGTH, type Secret } from "./secrets.ts";
import { isSecret } from "./weigh.ts";

/** A whole argument that says how to reach a database or a host. Longer text is content, such as a file to write. */
const CONNECTION = /^[a-z][\w+.:-]*:\/\/[^\s/]*:\S+@\S+$|^[^\n]*;\s*(?:password|pwd|\w+key)=[^\n]*$/i;
const MAX_CONNECTION_LENGTH = 1024;

/** A quick test of a field as it is written in JSON, which nearly every field fails. */
export function mayHoldSecret(name: string, raw: string): boolean {
  const role = roleOf(name);
  if (opensSomething(role) || role === "token") return true;
  return raw.length <= MAX_CONNECTION_LENGTH && (raw.startsWith('"{') || raw.includes("@") || raw.includes(";"));
}

/** The secrets in one argument of a call: the argument itself, or the password of a connection string. */
export function secretsInArgument(name: string, value: string, keep: readonly string[]): Secret[] {
  if (isKept(name, keep)) return [];
  const bare = value.replace(/^(?:Bearer|Basic) /, "");
  const role = /^(?:token|cookies?)$/i.test(name) && looksRandom(bare) ? "credential" : roleOf(name);
  // A coin is named by its contract's address.
  if (isSecretInTraffic({ name, value: bare, role }) && !/^0x[\da-f]{40}$/i.test(bare)) {
    return [{ name: kindOf(name), value: bare }];
  }
  if (value.startsWith("{")) return secretsInText(value, keep).map((found) => ({ ...found, name: kindOf(found.name) }));
  if (!CONNECTION.test(value)) return [];
  return partsOf({ name, value, role: "none" })
    .filter(isSecretInTraffic)
    .map((found) => ({
      name: "password",
      value: found.value,
      around: isDistinctive(found.value) ? undefined : found.around,
    }));
}

/** What a text calls a password or an API key, if it is no word or dummy that a manual or a program would have there. */
export function secretsInText(text: string, keep: readonly string[]): Secret[] {
  if (!/pass|pw|secret|key|token|cred|authoriz/i.test(text)) return [];
  return [...namedValuesIn(text, opensSomething)]
    .filter(({ name, value }) => value.length >= MIN_SECRET_LENGTH && !/[\s(<[\\]/.test(value) && !isKept(name, keep))
    .filter((found) => isSecret({ ...found, role: "credential" }) && looksRandom(found.value.padEnd(16)))
    .map(({ name, value }) => ({ name, value }));
}

function opensSomething(role: Part["role"]): role is Role {
  return role === "password" || role === "credential";
}

function isSecretInTraffic(found: Part): boolean {
  return opensSomething(found.role) && isSecret(found) && (found.role === "password" || looksMadeUp(found.value));
}

/** The kind that numbers an argument's placeholder: `newPassword` gives `new-password`. */
function kindOf(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
  return words.match(/[a-z]+/g)?.join("-") ?? "password";
}
