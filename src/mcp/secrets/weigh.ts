import type { Part } from "./parts.ts";
import { isPath, isRooted } from "./paths.ts";
import { isHexadecimal, isUuid, looksMadeUp, looksRandom } from "./randomness.ts";
import { holdsToken } from "./token-shapes.ts";

const SWITCH = /^(?:\d{0,3}|true|false|yes|no|on|off|none|null)$/i;
/** These only say where the value is. */
const REFERENCE = /\$\{|^\$[A-Z_][A-Z\d_]*$|^%\w+%$/;
const ADDRESS = /^[a-z][\w+.:-]*:\/\/|^[\w.+-]+@[\w.-]+\.[a-z]{2,}$|^0x[\da-f]{40}$/i;
/** Words, joined as in a setting. */
const WORDS = /^(?:[a-z]+(?:[ _.:*-]+[a-z]+)+|[A-Z]+(?:_[A-Z]+)+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+)$/;
/** The keys that people choose tend to say what they are. */
const CALLS_ITSELF_SECRET = /secret(?!s)|passw/i;
/** As a bucket names a file or a folder. */
const OBJECT_NAME = /^[a-z]+[/_-](?:.*\/)?(?:[^/]*\.[a-z]\w{1,6})?$/;
const HOST = /^(?:[a-z\d-]+\.)+[a-z]{2,12}(?::\d+)?$/;
const ONE_TOKEN = /^[\w+/.~-]{20,}={0,2}$/;

/** Whether a value is a secret, by its name and its looks together. What it holds is weighed apart. */
export function isSecret({ value, role }: Part): boolean {
  if (role === "identifier" || SWITCH.test(value) || REFERENCE.test(value) || isRooted(value)) return false;
  if (role === "password") return true;
  if (ADDRESS.test(value) || isPath(value)) return false;
  if (role === "qualified" && WORDS.test(value) && !looksMadeUp(value)) return CALLS_ITSELF_SECRET.test(value);
  // A small number is a count, as in `MAX_TOKENS`.
  if (role === "credential" || role === "token" || role === "qualified") return !/^\d{1,9}$/.test(value);
  if (role === "key") return !OBJECT_NAME.test(value) && (looksMadeUp(value) || CALLS_ITSELF_SECRET.test(value));
  // A token of a known shape is numbered instead, so that it is recognised where this setting is not.
  if (!ONE_TOKEN.test(value) || HOST.test(value) || !looksRandom(value) || holdsToken(value)) return false;
  return role === "unnamed" ? !isUuid(value) : !isHexadecimal(value);
}

/** The stretches of a value that look random, but for the digest that pins an image or a commit. */
export function randomStretches(value: string): string[] {
  const open = value.replace(/\$\{[^}]*\}|(?:@sha256:|[@#])[\da-f]{40,64}\b/g, " ");
  if (ONE_TOKEN.test(open) && !isPath(open) && !HOST.test(open)) return looksRandom(open) ? [open] : [];
  return (open.match(/[\w+-]{16,}/g) ?? []).filter(looksRandom);
}
