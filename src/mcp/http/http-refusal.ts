import { type IncomingMessage, STATUS_CODES } from "node:http";
import { asObject, asString, tryParseJson } from "../../base/json/json.ts";
import { type Message, readMessage } from "../wire/message.ts";
import { headerOf, readBody, withoutBom } from "./body.ts";
import { decoded, type Remote } from "./remote.ts";

const MAX_BODY_BYTES = 1024 * 1024;
const MAX_QUOTED = 300;

/** A remote server's response that is no success. */
export interface HttpRefusal {
  status: number;
  /** Completes "The server ...". */
  cause: string;
  /** The JSON-RPC error in its body. */
  error: Message | undefined;
}

export function succeeded({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

/** An error that names no request, as a server sends for one that it could not read. */
export function hasNoId({ isError, id }: Message): boolean {
  return isError && (id === "" || id === "null");
}

export async function readRefusal(remote: Remote, response: IncomingMessage): Promise<HttpRefusal> {
  const status = response.statusCode ?? 0;
  let body: Buffer = Buffer.alloc(0);
  try {
    body = withoutBom(await readBody(decoded(response), MAX_BODY_BYTES));
  } catch {
    // The status is cause enough.
    response.destroy();
  }
  const message = readMessage(body);
  const said = saidIn(body.toString());
  const cause = `${remote.place} answered HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trimEnd();
  return {
    status,
    cause: `${cause}${said && ` (${said})`}${adviceFor(status, remote, headerOf(response, "www-authenticate"))}`,
    error: message?.isError ? message : undefined,
  };
}

function saidIn(body: string): string {
  const { error, error_description, message } = asObject(tryParseJson(body));
  const stated = [error_description, asObject(error).message, message, error].map(asString).find(Boolean);
  const text = stated ?? (body.trimStart().startsWith("<") ? (/<title>([^<]*)/i.exec(body)?.[1] ?? "") : body);
  // A long text is left out whole: a cut could leave part of a secret that the gate would no longer know.
  return text.length > MAX_QUOTED ? "" : text.replace(/\s+/g, " ").trim();
}

function adviceFor(status: number, remote: Remote, challenge = ""): string {
  if (status === 401) return '. Sign in with "reprise login URL", or give a valid Authorization header';
  const [, quoted, bare] = /(?:^|[\s,])scope=(?:"([^"]+)"|([^\s,"]+))/i.exec(challenge) ?? [];
  const scope = quoted ?? bare;
  if (status === 403 && scope) {
    // A new login replaces the old one, so it must ask for what that had as well.
    const all = [...new Set(`${remote.grantedScope} ${scope}`.trim().split(/ +/))].join(" ");
    return `. It asks for the scope "${scope}". Run: reprise login URL --scope '${all.replaceAll("'", "'\\''")}'`;
  }
  if (status === 403) return ". Check what your credentials may do";
  return status >= 300 && status < 400 ? ". Give the URL that it redirects to" : "";
}
