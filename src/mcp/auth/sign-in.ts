import { rmSync } from "node:fs";
import {
  checkResourceAllowed,
  computeScopeUnion,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  isHttpsUrl,
  registerClient,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { readBytesIfPresent } from "../../base/files/read-bytes.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { causeOf, requireSecure, secureFetch } from "./issuer-requests.ts";
import { withLoginLock } from "./login-lock.ts";
import { type Login, loginPath, serverOf, writeLogin } from "./logins.ts";
import { listenForRedirect, type RedirectListener } from "./redirect-listener.ts";

export interface SignInOptions {
  /** For an issuer that does not let clients register themselves. */
  client?: Login["client"];
  /** The address of a client ID metadata document, which an issuer that reads them takes in place of a registration. */
  clientMetadataUrl?: string;
  scope?: string;
  port?: number;
  home?: string;
  /** Sends the user to the issuer's page. */
  visit(url: URL): void;
}

type Issuer = Pick<Login, "server" | "issuer" | "metadata" | "resource">;

/** The authorization code flow with PKCE. Resolves to the file that holds the tokens. */
export async function signIn(url: string, options: SignInOptions): Promise<string> {
  const target = checkUrl(url);
  if (options.clientMetadataUrl !== undefined && !isHttpsUrl(options.clientMetadataUrl))
    throw new RepriseError(
      "usage",
      "--client-metadata-url must be https and have a path, such as https://example.com/reprise.json.",
    );
  const listener = await listenForRedirect(options.port ?? 0);
  try {
    const { scope, ...issuer } = await discover(target);
    const login = await authorize(issuer, listener, { ...options, scope: lasting(options.scope ?? scope, issuer) });
    const path = loginPath(target, options.home);
    await withLoginLock(path, () => writeLogin(path, login));
    return path;
  } catch (error) {
    if (error instanceof RepriseError) throw error;
    throw failure(serverOf(target), causeOf(error, [options.client?.client_secret]));
  } finally {
    listener.close();
  }
}

/** False if there was no login to forget. */
export async function forgetLogin(url: string): Promise<boolean> {
  const path = loginPath(checkUrl(url));
  if (!readBytesIfPresent(path)) return false;
  await withLoginLock(path, () => rmSync(path, { force: true }));
  return true;
}

function checkUrl(url: string): URL {
  if (/^(?:http|ws)s?:\/\//i.test(url) && URL.canParse(url)) return new URL(url.replace(/^ws/i, "http"));
  throw new RepriseError("usage", "Give the server's whole URL, such as https://example.com/mcp.");
}

function failure(server: string, cause: string): RepriseError {
  return new RepriseError("login-failed", `Could not sign in to ${server}: ${cause}.`, EXIT.setup);
}

async function discover(url: URL): Promise<Issuer & { scope?: string }> {
  const server = serverOf(url);
  const response = await challenge(url);
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
  const found = await discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn: secureFetch });
  const { authorizationServerUrl: issuer, authorizationServerMetadata: metadata, resourceMetadata } = found;
  if (!metadata && !resourceMetadata && response.status !== 401) {
    throw failure(server, `it asks for no login (HTTP ${response.status}) and names no OAuth issuer`);
  }
  // Only a server from before there was resource metadata may leave PKCE unstated, by having no metadata at all.
  if ((metadata || resourceMetadata) && !metadata?.code_challenge_methods_supported) {
    throw failure(server, `its issuer ${issuer} does not say that it checks PKCE (code_challenge_methods_supported)`);
  }
  const resource = resourceMetadata?.resource ?? server;
  // Otherwise one server could obtain a token that is meant for another.
  if (!checkResourceAllowed({ requestedResource: url, configuredResource: resource })) {
    throw failure(server, `it asks for a token for another server, ${resource}`);
  }
  return { server, issuer, metadata, resource, scope: scope ?? resourceMetadata?.scopes_supported?.join(" ") };
}

/** OpenID issuers give a refresh token only for `offline_access`. Asked for alone, it would replace their default scope. */
function lasting(scope: string | undefined, { metadata }: Issuer): string | undefined {
  return scope && metadata?.scopes_supported?.includes("offline_access")
    ? computeScopeUnion(scope, "offline_access")
    : scope;
}

/** A server on the 2024 transport takes no POST at its URL, so its challenge comes with the GET. */
async function challenge(url: URL): Promise<Response> {
  const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" });
  const posted = await secureFetch(url, { method: "POST", headers, body, redirect: "manual" });
  await posted.body?.cancel();
  if (posted.status === 401) return posted;
  const got = await secureFetch(url, { headers, redirect: "manual" });
  await got.body?.cancel();
  return got.status === 401 ? got : posted;
}

async function authorize(found: Issuer, listener: RedirectListener, options: SignInOptions): Promise<Login> {
  const { server, issuer, metadata, resource } = found;
  const { url: redirectUrl, state } = listener;
  const client = options.client ?? (await register(found, redirectUrl, options));
  const common = { metadata, clientInformation: client, resource };
  const started = await startAuthorization(issuer, { ...common, redirectUrl, scope: options.scope, state });
  requireSecure(started.authorizationUrl);
  options.visit(started.authorizationUrl);
  const reply = await listener.arrival;
  // RFC 9207: a code from another issuer must not be sent to this one.
  const iss = reply.get("iss") ?? undefined;
  const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
  validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  const authorizationCode = reply.get("code");
  if (!authorizationCode) {
    throw failure(server, [reply.get("error") ?? "no code", ...reply.getAll("error_description")].join(": "));
  }
  const issued = Date.now();
  const exchange = { authorizationCode, iss, codeVerifier: started.codeVerifier, redirectUri: redirectUrl };
  const tokens = await exchangeAuthorization(issuer, { ...common, ...exchange, fetchFn: secureFetch });
  return { ...found, scope: options.scope, client, tokens, issued };
}

async function register(
  { server, issuer, metadata }: Issuer,
  redirectUrl: string,
  { scope, clientMetadataUrl }: SignInOptions,
): Promise<Login["client"]> {
  const readsDocuments = metadata?.client_id_metadata_document_supported === true;
  if (readsDocuments && clientMetadataUrl) return { client_id: clientMetadataUrl };
  if (metadata && !metadata.registration_endpoint) {
    const advice = readsDocuments
      ? "Publish a client ID metadata document and give --client-metadata-url, or give a registered --client-id"
      : "Register one with the redirect URL http://127.0.0.1:PORT/callback, then give --client-id and --port";
    throw failure(server, `its issuer does not let a client register itself. ${advice}`);
  }
  const clientMetadata = {
    client_name: "Reprise",
    redirect_uris: [redirectUrl],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: "none",
    application_type: "native",
  };
  return registerClient(issuer, { metadata, clientMetadata, scope, fetchFn: secureFetch });
}
