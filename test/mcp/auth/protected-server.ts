import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { InvalidGrantError, InvalidTokenError, ServerError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { createOAuthMetadata, mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

export const CLIENT_DOCUMENT = "https://client.test/reprise.json";
export const REGISTERED_CLIENT = { client_id: "registered", client_secret: "registered-secret-0123456789" };

/**
 * The SDK's own MCP server behind the SDK's own OAuth routes, on loopback. Its issuer approves every login and rotates
 * refresh tokens, and it revokes the login if one is used twice. Its one tool answers with the caller's token.
 */
export async function protectedServer({
  registration = true,
  resourcePath = "/mcp",
  deny = false,
  /** Laid over the issuer's metadata. */
  metadata = {},
  /** The `iss` of the issuer's reply: `true` for its own. */
  iss = undefined,
  resourceMetadata = true,
  requiredScopes = [],
} = {}) {
  const app = createMcpExpressApp();
  const listener = app.listen(0, "127.0.0.1");
  await once(listener, "listening");
  const origin = `http://127.0.0.1:${listener.address().port}`;
  const issuer = { down: false, lifetime: 3600, refreshes: 0, issued: [], asked: [], access: "", refresh: "" };
  const resources = [];
  const clients = new Map([["registered", { ...REGISTERED_CLIENT, redirect_uris: ["http://127.0.0.1/callback"] }]]);
  // An issuer that reads client ID metadata documents would fetch this one.
  clients.set(CLIENT_DOCUMENT, { client_id: CLIENT_DOCUMENT, redirect_uris: ["http://127.0.0.1/callback"] });

  function issue() {
    [issuer.access, issuer.refresh] = [randomBytes(16).toString("hex"), randomBytes(16).toString("hex")];
    issuer.issued.push(issuer.access, issuer.refresh);
    const { access, refresh, lifetime } = issuer;
    return { token_type: "Bearer", access_token: access, refresh_token: refresh, expires_in: lifetime };
  }

  const provider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient: registration ? (client) => clients.set(client.client_id, client) && client : undefined,
    },
    async authorize({ client_id }, asked, response) {
      issuer.asked.push({ ...asked, client_id });
      const outcome = deny ? { error: "access_denied" } : { code: "the-code" };
      if (iss) outcome.iss = iss === true ? `${origin}/` : iss;
      response.redirect(`${asked.redirectUri}?${new URLSearchParams({ ...outcome, state: asked.state })}`);
    },
    challengeForAuthorizationCode: async () => issuer.asked.at(-1).codeChallenge,
    exchangeAuthorizationCode: async (_client, _code, _verifier, _redirect, resource) =>
      resources.push(resource?.href) && issue(),
    async exchangeRefreshToken(_client, token, _scopes, resource) {
      resources.push(resource?.href);
      issuer.refreshes++;
      if (issuer.down) throw new ServerError("down for maintenance");
      if (token === issuer.refresh) return issue();
      [issuer.access, issuer.refresh] = ["", ""];
      throw new InvalidGrantError(`${token} is not valid`);
    },
    async verifyAccessToken(token) {
      if (token !== issuer.access) throw new InvalidTokenError("expired");
      return { token, clientId: "", scopes: issuer.asked.at(-1)?.scopes ?? [], expiresAt: Number.MAX_SAFE_INTEGER };
    },
  };

  const resourceServerUrl = new URL(origin + resourcePath);
  const settings = { provider, issuerUrl: new URL(origin), resourceServerUrl, scopesSupported: ["tools"] };
  app.use((request, response, next) => (request.headers["user-agent"] ? next() : response.sendStatus(403)));
  app.get("/.well-known/oauth-authorization-server", (_, response) =>
    response.json({ ...createOAuthMetadata(settings), ...metadata }),
  );
  if (!resourceMetadata) app.use("/.well-known/oauth-protected-resource", (_, response) => response.sendStatus(404));
  app.use(mcpAuthRouter(settings));
  const resourceMetadataUrl = `${origin}/.well-known/oauth-protected-resource${resourcePath}`;
  app.post(
    "/mcp",
    requireBearerAuth({ verifier: provider, resourceMetadataUrl, requiredScopes }),
    async (request, response) => {
      const server = new McpServer({ name: "protected", version: "1.0.0" });
      server.registerTool("get_token", {}, ({ authInfo }) => ({ content: [{ type: "text", text: authInfo.token }] }));
      const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
      await server.connect(transport);
      await transport.handleRequest(request, response, request.body);
    },
  );
  app.get("/mcp", (_request, response) => response.sendStatus(405));

  return {
    url: `${origin}/mcp`,
    issuer,
    /** The `resource` of each request for a token. */
    resources,
    /** The access token stops working, with no word to the client. */
    expire() {
      issuer.access = "";
    },
    close() {
      listener.close();
      listener.closeAllConnections();
    },
  };
}
