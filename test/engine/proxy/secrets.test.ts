import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { reprise, shownCalls } from "../../support/cli.ts";
import { RAW_SERVER, scratch } from "../../support/paths.ts";
import { RawClient } from "../../support/raw-client.ts";
import { newCassette, recordArgs, recorded, recorder, replayer } from "../../support/sessions.ts";

const CANARY = "canary-5f1e9b7c3a";
const token = (letter) => `gh${"p"}_${letter.repeat(36)}`;

function bytesBeside(file) {
  return Buffer.concat(readdirSync(dirname(file)).map((name) => readFileSync(join(dirname(file), name))));
}

test("a secret reaches both sides but no file, whatever writes to it", async () => {
  const cassette = newCassette();
  const env = { SERVICE_TOKEN: CANARY, SHORT_KEY: "abcdef", ORDINARY: "an ordinary setting" };
  for (const take of ["first", "second"]) {
    const client = await recorder(cassette, ["--take", take], env);
    expect(await client.text("get_env", { name: "SERVICE_TOKEN" })).toBe(CANARY);
    expect(await client.text("echo", { auth: CANARY, short: "abcdef" })).toContain(CANARY);
    await client.call("get", { key: "plain" });
    client.send(`noise with ${CANARY}`);
    await reprise(["takes", cassette, "--cut"]);
    expect(bytesBeside(cassette).includes(CANARY)).toBe(false);
    await client.close();
    expect(client.stderr).toMatch(/SHORT_KEY: under 12 characters/);
  }
  await reprise(["takes", cassette, "--drop", "first"]);
  for (const text of [CANARY, env.ORDINARY]) expect(bytesBeside(cassette).includes(text)).toBe(false);
  const calls = await shownCalls(cassette);
  expect(calls.map(({ redacted }) => redacted)).toEqual([true, true, undefined]);
  expect(calls[1].arguments).toEqual({ auth: "${secret:SERVICE_TOKEN}", short: "abcdef" });
});

test("a recording made with one secret replays with another, and a miss shows neither", async () => {
  const cassette = await recorded((client) => client.call("get", { key: "a", auth: CANARY }), {
    SERVICE_TOKEN: CANARY,
  });
  const [other, log] = ["another-77aa88bb99", newCassette()];
  const client = await replayer(cassette, ["--log", log], { SERVICE_TOKEN: other });
  await client.call("get", { key: "a", auth: other });
  await client.call("get", { key: "a", auth: `${other}!` });
  await client.close();
  expect((await shownCalls(log)).map(({ served }) => served)).toEqual(["exact", "miss"]);
  const everything =
    Buffer.concat([bytesBeside(log), ...client.lines]) + client.stderr + (await reprise(["show", log])).stdout;
  for (const secret of [CANARY, other]) expect(everything).not.toContain(secret);
});

test("tokens known by shape get distinct placeholders, and are faithful only where they cannot be confused", async () => {
  const cassette = await recorded(async (client) => {
    await client.call("get", { key: token("a") });
    for (const letter of "ab") await client.call("echo", { token: token(letter) });
  });
  const stored = (await shownCalls(cassette)).map((call) => call.arguments.token);
  expect(stored.slice(1)).toEqual(["${secret:github-token#1}", "${secret:github-token#2}"]);
  const log = newCassette();
  const client = await replayer(cassette, ["--log", log]);
  await client.call("get", { key: token("b") });
  await client.call("echo", { token: token("b") });
  await client.call("echo", { token: stored[2] });
  await client.close();
  expect((await shownCalls(log)).map(({ served }) => served)).toEqual(["exact", "approximate", "exact"]);
});

const commandWith = (secret) => [
  ...["--api-key", `${secret}1`, `--token=${secret}2`, `postgresql://shop:${secret}3@localhost/shop`],
  ...["-e", `SERVICE_PASSWORD=${secret}4`, "--header", `Authorization: Bearer ${secret}5`],
  ...["--secret", `${secret}6==`, "--header", `X-Api-Key:${secret}7`, "--no-auth", "an-ordinary-setting"],
  ...["--auth", "/an/ordinary/folder"],
];
const textWith = (secret) =>
  `${[1, 2, 3, 4, 5, "6==", 7].map((end) => secret + end).join(" ")} an-ordinary-setting /an/ordinary/folder`;

test.each(["after --", "in a config"])("secrets in a server's command %s are redacted", async (where) => {
  const cassette = newCassette();
  const config = join(scratch(), "reprise.yaml");
  const server = { command: process.execPath, args: [RAW_SERVER, ...commandWith(CANARY)] };
  writeFileSync(config, JSON.stringify({ servers: { default: server } }));
  const args =
    where === "after --" ? recordArgs(cassette, [], commandWith(CANARY)) : ["record", cassette, "--config", config];
  const client = await RawClient.reprise(args).open();
  expect(await client.text("echo", { said: textWith(CANARY) })).toContain(textWith(CANARY));
  await client.close();
  expect(bytesBeside(cassette).includes(CANARY)).toBe(false);
  expect((await shownCalls(cassette))[0].arguments.said).toMatch(
    /^\$\{secret:api-key\} .* an-ordinary-setting \/an\/ordinary\/folder$/,
  );

  const other = "another-secret-value";
  const replay = await replayer(cassette, ["--", "server", ...commandWith(other)]);
  await replay.call("echo", { said: textWith(other) });
  expect((await replay.close()).code).toBe(0);
});

test("a bearer token is redacted whatever the variable that holds it is called", async () => {
  const env = { API_HEADERS: JSON.stringify({ Authorization: `Bearer ${CANARY}` }) };
  const cassette = await recorded((client) => client.call("get_env", { name: "API_HEADERS" }), env);
  const [{ result }] = await shownCalls(cassette);
  expect(result.content[0].text).toBe('{"Authorization":"Bearer ${secret:API_HEADERS.bearer}"}');
});
