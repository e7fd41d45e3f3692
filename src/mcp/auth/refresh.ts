import { refreshAuthorization } from "@modelcontextprotocol/client";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { causeOf, secureFetch } from "./issuer-requests.ts";
import { withLoginLock } from "./login-lock.ts";
import { type Login, readLogin, writeLogin } from "./logins.ts";

/**
 * The login that follows `stale`. Issuers revoke a login whose refresh token is used twice, so whoever gets the lock
 * first refreshes and the rest read the result. A failure changes nothing on disk.
 */
export function refreshLogin(path: string, stale: Login): Promise<Login | undefined> {
  return withLoginLock(path, async () => {
    const login = readLogin(path);
    if (login?.issued !== stale.issued || login.tokens.access_token !== stale.tokens.access_token) return login;
    const issued = Date.now();
    const renewed = { ...login, tokens: await newTokens(login), issued };
    writeLogin(path, renewed);
    return renewed;
  });
}

async function newTokens({
  server,
  issuer,
  metadata,
  resource = server,
  client,
  tokens,
}: Login): Promise<Login["tokens"]> {
  const refreshToken = tokens.refresh_token;
  try {
    if (!refreshToken) throw new Error("its issuer gave no refresh token");
    const options = { metadata, clientInformation: client, refreshToken, resource, fetchFn: secureFetch };
    return await refreshAuthorization(issuer, options);
  } catch (error) {
    const cause = causeOf(error, [refreshToken, tokens.access_token, client.client_secret]);
    const message = `The login to ${server} could not be renewed (${cause}). Run "reprise login ${server}".`;
    throw new RepriseError("login-expired", message, EXIT.setup);
  }
}
