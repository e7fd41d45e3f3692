import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/client";
import { fileError } from "../../base/files/file-error.ts";
import { readBytesIfPresent } from "../../base/files/read-bytes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { asObject, tryParseJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";

const FORMAT_VERSION = 1;
const EARLY_MS = 30_000;

/** What `login` learned about one server: enough to use its token and to refresh it without asking again. */
export interface Login {
  server: string;
  issuer: string;
  metadata?: AuthorizationServerMetadata;
  resource?: string;
  /** What was asked for. The tokens name theirs only if it differs. */
  scope?: string;
  client: OAuthClientInformationMixed;
  tokens: OAuthTokens;
  /** When the tokens were issued, in milliseconds since 1970. */
  issued: number;
}

/** The part of a URL that a token is bound to. The query is left out, since it may itself hold a credential. */
export function serverOf(url: string | URL): string {
  const { origin, pathname } = new URL(String(url).replace(/^ws/i, "http"));
  return origin + pathname.replace(/\/+$/, "");
}

/** Under the home folder alone: agents pass HOME to their servers, but seldom XDG_CONFIG_HOME. */
export function loginPath(url: string | URL, home: string = homedir()): string {
  return join(
    home,
    ".reprise",
    "logins",
    `${createHash("sha256").update(serverOf(url)).digest("hex").slice(0, 32)}.json`,
  );
}

export function readLogin(path: string): Login | undefined {
  const bytes = readBytesIfPresent(path);
  if (!bytes) return undefined;
  const stored = asObject(tryParseJson(bytes.toString()));
  if (stored.version === FORMAT_VERSION && typeof asObject(stored.tokens).access_token === "string") {
    return stored as unknown as Login;
  }
  const problem = Number(stored.version) > FORMAT_VERSION ? "was written by a newer Reprise" : "is damaged";
  throw new RepriseError("bad-login", `${path} ${problem}. Run "reprise login" for that server again.`);
}

export function makeLoginFolder(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw fileError("write", dirname(path), error);
  }
}

export function writeLogin(path: string, login: Login): void {
  writeAtomically(path, `${JSON.stringify({ ...login, version: FORMAT_VERSION }, null, 2)}\n`, { mode: 0o600 });
}

export function hasExpired({ issued, tokens }: Login): boolean {
  return tokens.expires_in !== undefined && Date.now() >= issued + tokens.expires_in * 1000;
}

/** A little before expiry, so that a token does not lapse on its way to the server. */
export function isDue({ issued, tokens }: Login): boolean {
  const lifetime = (tokens.expires_in ?? Number.POSITIVE_INFINITY) * 1000;
  return Date.now() >= issued + lifetime - Math.min(EARLY_MS, lifetime / 10);
}
