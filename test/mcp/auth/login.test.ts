import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loginPath } from "../../../src/mcp/auth/logins.ts";
import { signIn } from "../../../src/mcp/auth/sign-in.ts";
import { storedAuth } from "../../../src/mcp/auth/stored-auth.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { dialUrl } from "../../../src/mcp/http/dial-url.ts";
import { reprise, shownCalls } from "../../support/cli.ts";
import { BIN, scratch } from "../../support/paths.ts";
import { sdkClient } from "../../support/sdk-client.ts";
import { CLIENT_DOCUMENT, protectedServer, REGISTERED_CLIENT } from "./protected-server.ts";

async function setUp(options = {}) {
  const server = await protectedServer(options);
  onTestFinished(server.close);
  const home = scratch();
  return {
    ...server,
    home,
    path: loginPath(server.url, home),
    auth: storedAuth(server.url, () => {}, home),
    signIn: (more = {}) => signIn(server.url, { home, visit: (page) => void fetch(page), ...more }),
  };
}

test("login stores tokens that only the user can read, and --forget deletes them", async () => {
  const { url, home, path, issuer } = await setUp();
  const login = spawn(process.execPath, [BIN, "login", url, "--no-browser"], { env: { HOME: home } });
  const ended = once(login, "close");
  const page = new URL(String((await once(login.stdout, "data"))[0]));
  expect((await fetch(`${page.searchParams.get("redirect_uri")}?code=x&state=other`)).status).toBe(400);
  expect(await (await fetch(page)).text()).toContain("close this tab");
  expect((await ended)[0]).toBe(0);
  expect(issuer.asked).toMatchObject([{ scopes: ["tools"], resource: new URL(url) }]);
  expect([path, dirname(path)].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o700]);
  expect((await reprise(["login", `${url}/`, "--forget"], { env: { HOME: home } })).code).toBe(0);
  expect(existsSync(path)).toBe(false);
});

test("a challenge names the login, and a later login serves a dial that is already made", async () => {
  const server = await setUp();
  const dial = dialUrl(server.url, { auth: server.auth });
  await expect(Caller.connect(dial)).rejects.toThrow(/401.*reprise login/s);
  await server.signIn();
  const caller = await Caller.connect(dial);
  expect((await caller.callTool("get_token")).result.content[0].text).toBe(server.issuer.access);
  await caller.close();
});

test("five calls as the token expires share one refresh", async () => {
  const server = await setUp();
  await server.signIn();
  const caller = await Caller.connect(dialUrl(server.url, { auth: server.auth }));
  server.expire();
  const replies = await Promise.all([1, 2, 3, 4, 5].map(() => caller.callTool("get_token")));
  await caller.close();
  expect(replies.map(({ result }) => result.content[0].text)).toEqual(Array(5).fill(server.issuer.access));
  expect(server.issuer.refreshes).toBe(1);
});

test("three processes share one refresh, no token is recorded, and replay needs no login", async () => {
  const server = await setUp();
  await server.signIn();
  const cassette = join(scratch(), "a.cassette");
  const record = (name) =>
    sdkClient(["record", cassette, "--server", name, "--url", server.url], { HOME: server.home });
  const clients = await Promise.all(["a", "b", "c"].map(record));
  server.expire();
  const results = await Promise.all(clients.map((client) => client.callTool({ name: "get_token" })));
  await Promise.all(clients.map((client) => client.close()));
  expect(results.map(({ content }) => content[0].text)).toEqual(Array(3).fill(server.issuer.access));
  expect(server.issuer.refreshes).toBe(1);

  const recorded = await shownCalls(cassette);
  expect(recorded.map(({ result }) => result.content[0].text)).toEqual(
    Array(3).fill(expect.stringMatching(/^\$\{secret:/)),
  );
  const stored = [cassette, `${cassette}-wal`].filter(existsSync).map((file) => readFileSync(file, "latin1"));
  for (const token of server.issuer.issued) expect(stored.join()).not.toContain(token);

  server.close();
  const replayed = await sdkClient(["replay", cassette, "--server", "a"], { HOME: scratch() });
  expect((await replayed.callTool({ name: "get_token" })).isError).toBeFalsy();
  await replayed.close();
});

test("a token that is due is renewed before it is sent", async () => {
  const server = await setUp();
  server.issuer.lifetime = 0;
  await server.signIn();
  server.issuer.lifetime = 3600;
  const tokens = await Promise.all([1, 2, 3].map(() => server.auth.token()));
  expect(tokens).toEqual(Array(3).fill(server.issuer.issued[2]));
  expect(server.issuer.refreshes).toBe(1);
});

test("a late refusal of an old token neither refreshes again nor loses the new one", async () => {
  const server = await setUp();
  await server.signIn();
  const old = await server.auth.token();
  expect([await server.auth.refused(old), await server.auth.refused(old)]).toEqual([true, true]);
  expect(await server.auth.token()).toBe(server.issuer.access);
  expect(server.issuer.refreshes).toBe(1);
});

test("a failed refresh keeps the login, and its message holds no token", async () => {
  const server = await setUp();
  await server.signIn();
  const [token, before] = [await server.auth.token(), readFileSync(server.path, "utf8")];
  server.issuer.down = true;
  await expect(server.auth.refused(token)).rejects.toThrow("down for maintenance");
  Object.assign(server.issuer, { down: false, refresh: "revoked" });
  await expect(server.auth.refused(token)).rejects.toThrow(
    '(invalid_grant: ${secret:credential} is not valid). Run "reprise login',
  );
  expect(readFileSync(server.path, "utf8")).toBe(before);
});

test("an issuer without registration takes a client of the user's", async () => {
  const server = await setUp({ registration: false });
  await expect(server.signIn()).rejects.toThrow("--client-id");
  await server.signIn({ client: REGISTERED_CLIENT });
  expect(await server.auth.refused(await server.auth.token())).toBe(true);
});

test.each([
  [{ deny: true }, "access_denied"],
  [{ resourcePath: "/other" }, "a token for another server"],
  [{ metadata: { issuer: "https://other.test" } }, /Issuer mismatch.*other\.test/],
  [{ metadata: { code_challenge_methods_supported: undefined } }, "PKCE"],
  [{ metadata: { code_challenge_methods_supported: ["plain"] } }, "S256"],
  [{ metadata: { authorization_response_iss_parameter_supported: true } }, "Issuer mismatch"],
  [{ iss: "https://other.test", deny: true }, /^(?!.*access_denied).*Issuer mismatch/],
])("%o ends the login with its cause and stores nothing", async (options, message) => {
  const server = await setUp(options);
  await expect(server.signIn()).rejects.toThrow(message);
  expect(existsSync(server.path)).toBe(false);
  expect(server.resources).toEqual([]);
});

test("an issuer that promises iss and sends it is believed", async () => {
  const server = await setUp({ metadata: { authorization_response_iss_parameter_supported: true }, iss: true });
  expect(await server.signIn()).toBe(server.path);
});

test("every request names the resource, also for a server with no resource metadata", async () => {
  const server = await setUp({ resourceMetadata: false });
  await server.signIn();
  await server.auth.refused(await server.auth.token());
  expect([server.issuer.asked[0].resource.href, ...server.resources]).toEqual(Array(3).fill(server.url));
});

test("offline_access is asked for where it is offered", async () => {
  const server = await setUp({ metadata: { scopes_supported: ["tools", "offline_access"] } });
  await server.signIn();
  expect(server.issuer.asked[0].scopes).toEqual(["tools", "offline_access"]);
});

test("a 403 shows the scope that it asks for, and a login that keeps the old one too", async () => {
  const server = await setUp({ requiredScopes: ["files:write"] });
  await server.signIn({ scope: "files:read" });
  const dial = dialUrl(server.url, { auth: server.auth });
  await expect(Caller.connect(dial)).rejects.toThrow(/403.*scope "files:write".*--scope 'files:read files:write'/);
  await server.signIn({ scope: "files:read files:write" });
  await (await Caller.connect(dial)).close();
});

test("a client ID metadata document stands in for registration, where the issuer reads them", async () => {
  const reading = await setUp({ registration: false, metadata: { client_id_metadata_document_supported: true } });
  await expect(reading.signIn()).rejects.toThrow("--client-metadata-url");
  await expect(reading.signIn({ clientMetadataUrl: "http://client.test/a.json" })).rejects.toThrow("must be https");
  const other = await setUp();
  for (const server of [reading, other]) await server.signIn({ clientMetadataUrl: CLIENT_DOCUMENT });
  expect([reading, other].map(({ issuer }) => issuer.asked[0].client_id === CLIENT_DOCUMENT)).toEqual([true, false]);
  expect(await reading.auth.refused(await reading.auth.token())).toBe(true);
});

test("a bad URL and a damaged file are named", async () => {
  const server = await setUp();
  await expect(signIn("example/mcp", { visit() {} })).rejects.toThrow("whole URL");
  await server.signIn();
  writeFileSync(server.path, "{");
  await expect(server.auth.token()).rejects.toThrow("is damaged");
});
