import { Memo } from "../../base/memo.ts";

/**
 * What a name says about its value. The last word decides, as in English: a `SYMBOL_TOKEN` is a token, and a
 * `TOKEN_SYMBOL` is a symbol.
 *
 * - `password`: secret whatever it looks like, since people choose words for these.
 * - `credential`: the same in a server's settings. In traffic it must also look made up.
 * - `token`: secret in a server's settings. In traffic it may as well be a cursor or a coin.
 * - `qualified`: a credential's name with a word after it. That may tell several apart, as in `API_KEY_PROD`, or make
 *   it a setting about one, as in `SECRET_BACKEND`. So it is secret unless its value reads as words.
 * - `key`: secret only if it looks made up, as `STRIPE_KEY` does and `SORT_KEY` does not.
 * - `identifier`: it names or describes something, and is no secret even if it is random.
 */
export type Role = "password" | "credential" | "token" | "qualified" | "key" | "identifier" | "none";

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().replace(/\s+/g, "|")})S?$`);

/** A name in capitals may run its words together, as `DBPASS` does. Only a few English words end in the same way. */
const PASSWORD = /(?:PASSW[A-Z]{1,3}|PASSPHRASE|PASSCODE)S?$|PS?WD?$/;
const CREDENTIAL = /(?:SECRET|APIKEY|CREDENTIAL)S?$|^(?:AUTHORIZATION|CREDS|MNEMONIC|PSK)$/;
const TOKEN = /(?:TOKEN|COOKIE)S?$|(?<!BY|COM|SUR|OVER|UNDER|TRES)PASS$|^(?:PAT|JWT|BEARER)$/;
const KEY = /KEYS?$|SESSIONID$|SESSID$|^(?:AUTH|OAUTH|DSN|SIG|SIGNATURE|HMAC|SALT|SESSION|LICEN[SC]E|CODE)$/;
/** A key or token of these kinds opens something. */
const OPENS = oneOf(`API ACCESS SECRET PRIVATE AUTH OAUTH BEARER REFRESH PERSONAL BOT APP APPLICATION ACCOUNT ADMIN
  MASTER SERVICE ROLE CLIENT CONSUMER SUBSCRIPTION LICEN[SC]E ENCRYPTION SIGNING SHARED SECURITY JWT HMAC
  WEBHOOK MODEL LLM`);
/** A key of these kinds is meant to be seen. */
const SHOWN = oneOf("PUBLIC PUBLISHABLE CACHE IDEMPOTENCY PARTITION SORT OBJECT ROW PAGE NEXT CONTINUATION");
const DESCRIBES =
  oneOf(`FILE FILENAME PATH DIR DIRECTORY FOLDER LOCATION SOCK HOST HOSTNAME DOMAIN URL URI ENDPOINT PORT
  NAME USER USERNAME EMAIL TYPE MODE METHOD SCHEME PROVIDER HELPER COMMAND PREFIX SUFFIX FIELD POLICY SCOPE
  LIMIT TTL TIMEOUT LENGTH COUNT ENABLED ID SID UUID GUID ARN REF SHA HASH DIGEST COMMIT FINGERPRINT THUMBPRINT VERSION
  ADDRESS BUCKET DATABASE PROJECT TENANT WORKSPACE ORG REGION MODEL IMAGE`);
/** These say how a value is written, and not what it is. */
const FORM = /^(?:\d+|VALUE|STRING|STR|JSON|B64|BASE64|HEX|PEM|DATA|LIST|RAW)$/;

const roles = new Memo<string, Role>(512);

export function roleOf(name: string): Role {
  return roles.get(name, () => roleOfWords(wordsOf(name)));
}

/** Whether any word of the name speaks of a secret, whatever the name as a whole means. */
export function mentionsSecret(name: string): boolean {
  return wordsOf(name).some((word) => [PASSWORD, CREDENTIAL, TOKEN, KEY].some((kind) => kind.test(word)));
}

function wordsOf(name: string): string[] {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toUpperCase()
    .split(/[^A-Z\d]+/)
    .filter(Boolean);
  while (words.length > 1 && FORM.test(words.at(-1) ?? "")) words.pop();
  return words.map((word) => word.replace(/(?<=[A-Z]{3})\d+$/, ""));
}

function roleOfWords(words: readonly string[]): Role {
  const [last = "", kind = ""] = words.toReversed();
  if (PASSWORD.test(last)) return "password";
  if (CREDENTIAL.test(last)) return "credential";
  const [, joined = ""] = /^(.*?)(?:KEY|TOKEN)S?$/.exec(last) ?? [];
  if (/(?:KEY|TOKEN)S?$/.test(last)) {
    if (OPENS.test(joined || kind)) return "credential";
    if (SHOWN.test(joined || kind)) return "identifier";
  }
  if (TOKEN.test(last)) return "token";
  // Whoever has a session's id has the session, and Vault calls a role's password its secret id.
  if (KEY.test(last) || (last === "ID" && /^(?:SESSION|SECRET)$/.test(kind))) return "key";
  if (DESCRIBES.test(last)) return "identifier";
  // The last word may only tell several apart, as in `DB_PASSWORD_STAGING`.
  const before = words.length > 1 && words.length < 16 ? roleOfWords(words.slice(0, -1)) : "none";
  // `API_KEY_HEADER` may hold the key, or the name of its header.
  if (before === "password" && last !== "HEADER") return "token";
  if (before === "credential" && last !== "HEADER") return "qualified";
  return before === "none" || before === "identifier" ? "none" : "key";
}
