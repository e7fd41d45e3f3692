/** Secrets that no setting holds, and that only their name in a message or a file gives away. */

import { type Role, roleOf } from "./names.ts";
import { namedValuesIn, type Part, partsOf } from "./parts.ts";
import { looksMadeUp, looksRandom } from "./randomness.ts";
import { isDistinctive, isKept, MIN_SECRET_LENGTH, type Secret } from "./secrets.ts";
import { isSecret } from "./weigh.ts";

/** A whole argument that says how to reach a database or a host. Longer text is content, such as a file to write. */
const CONNECTION = /^[a-z][\w+.:-]*:\/\/[^\s/]*:\S+@\S+$|^[^\n]*;\s*(?:password|pwd|\w+key)=[^\n]*$/i;
const MAX_CONNECTION_LENGTH = 1024;
/** A URL with a login, or a name that speaks of a secret and then gives a value. */
const MAY_GIVE_SECRET = /:\/\/[^\s/]*@|(?:pass|pw|secret|key|token|cred|auth)\w*[=:]|--\w|Bearer /i;

/** A quick test of a field as it is written in JSON, which nearly every field fails. */
export function mayHoldSecret(name: string, raw: string): boolean {
  const role = roleOf(name);
  if (opensSomething(role) || role === "token") return true;
  return (
    raw.length <= MAX_CONNECTION_LENGTH && (raw.startsWith('"{') || raw.includes("@") || MAY_GIVE_SECRET.test(raw))
  );
}

/** The secrets in one argument of a call: the argument itself, or those of a connection string, a URL or a command. */
export function secretsInArgument(name: string, value: string, keep: readonly string[]): Secret[] {
  if (isKept(name, keep)) return [];
  const bare = value.replace(/^(?:Bearer|Basic) /, "");
  const role = /^(?:token|pass|cookies?)$/i.test(name) && looksRandom(bare) ? "credential" : roleOf(name);
  if (isSecretInTraffic({ name, value: bare, role })) return [{ name: kindOf(name), value: bare }];
  if (value.startsWith("{")) return secretsInText(value, keep).map((found) => ({ ...found, name: kindOf(found.name) }));
  if (!CONNECTION.test(value)) return secretsInLine(name, value, keep);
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

/** A line may as well be prose or code, so even a password in it must look made up. */
function secretsInLine(name: string, value: string, keep: readonly string[]): Secret[] {
  if (value.length > MAX_CONNECTION_LENGTH || value.includes("\n") || !MAY_GIVE_SECRET.test(value)) return [];
  return partsOf({ name, value, role: "none" })
    .filter((found) => opensSomething(found.role) || /\.(?:bearer|user)$/.test(found.name))
    .filter((found) => isSecret(found) && looksRandom(found.value.padEnd(16)) && !/[\s(<[]/.test(found.value))
    .filter((found) => !isKept(found.name, keep))
    .map((found) => ({ name: kindOf(found.name.slice(found.name.lastIndexOf(".") + 1)), value: found.value }));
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
