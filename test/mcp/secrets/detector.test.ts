import { expect, test } from "vitest";
import { Gate } from "../../../src/mcp/secrets/gate.ts";
import { hiddenNotice } from "../../../src/mcp/secrets/notice.ts";
import { findSecrets } from "../../../src/mcp/secrets/secrets.ts";
import { secretsInText } from "../../../src/mcp/secrets/traffic.ts";
import { defineConfig } from "../../../src/suite/config/config.ts";
import { gateFor } from "../../../src/suite/config/config-gate.ts";

const KEY = "q7Zk2Wv9XbT4mJc8Rf3LyH6d";
const stored = (gate, args) => {
  const request = Buffer.from(JSON.stringify({ params: { arguments: args } }));
  return JSON.parse(gate.pass(gate.hideArguments(request)).bytes).params.arguments;
};

test("a short password is hidden where its setting is echoed, and the same word stays elsewhere", () => {
  const env = { DATABASE_URL: "postgres://postgres:postgres@localhost/shop", DB: "Host=db;Password=pw;Port=1" };
  expect(new Gate(findSecrets({ env })).passText(`${env.DATABASE_URL} ${env.DB} postgres pw`)).toBe(
    "postgres://postgres:${secret:DATABASE_URL.password}@localhost/shop Host=db;Password=${secret:DB.Password};Port=1 postgres pw",
  );
});

test("a password is found whatever marks it holds", () => {
  for (const password of ["p@ss/w0rd#with-marks", "$uper;s3cret-one", "p%40ss-w0rd-encoded"]) {
    const gate = new Gate(findSecrets({ args: [`mysql://root:${password}@db:3306/shop?x=1`] }));
    expect(gate.passText(password)).toBe("${secret:argument.password}");
  }
});

test("the sandbox's hooks and state sources are searched like a server's settings", () => {
  const state = {
    shop: { postgres: `postgresql://me:${KEY}1@db/\${sandbox_id}` },
    orders: { command: ["./dump", "--token", `${KEY}2`] },
  };
  const gate = gateFor(defineConfig({ sandbox: { setup: ["sh", "-c", `PGPASSWORD=${KEY}3 createdb`], state } }));
  expect(gate.passText(`${KEY}1 ${KEY}2 ${KEY}3`)).not.toContain(KEY);
});

test("redact.keep spares a variable, a flag, a token of a known shape and an argument", () => {
  const jwt = `eyJ${KEY}.eyJ${KEY}.${KEY}`;
  const servers = { s: { command: "s", args: ["--site-key", `a${KEY}`], env: { ANON_KEY: jwt, COPY_TOKEN: jwt } } };
  const args = { text: `a${KEY} ${jwt}`, password: "open sesame" };
  expect(JSON.stringify(stored(gateFor(defineConfig({ servers })), args))).not.toMatch(/sesame|q7Zk/);
  const keep = ["anon_key", "--site-key", "password"];
  expect(stored(gateFor(defineConfig({ servers, redact: { keep } })), args)).toEqual(args);
});

test("an argument named like a password is hidden, and so is its echo on the take's other connections only", () => {
  const stage = new Gate();
  const [take, otherTake] = [stage.with({}), stage.with({})];
  const [first, second] = [take.with({}), take.with({})];
  expect(second.passText("hunter2-of-mine")).toBe("hunter2-of-mine");
  const args = { user: { password: "hunter2-of-mine" }, newPassword: "pin", dsn: `mysql://me:${KEY}@db/shop` };
  expect(stored(first, args)).toEqual({
    user: { password: "${secret:password#1}" },
    newPassword: "${secret:new-password#1}",
    dsn: "mysql://me:${secret:password#2}@db/shop",
  });
  for (const gate of [second, take])
    expect(stored(gate, ["hunter2-of-mine pin"])).toEqual(["${secret:password#1} pin"]);
  expect(otherTake.with({}).passText("hunter2-of-mine")).toBe("hunter2-of-mine");
  expect(hiddenNotice(stage)).toMatch(/: password, new-password\. .*redact\.keep/);
  expect(hiddenNotice(new Gate())).toBeUndefined();
});

test("cursors, coins, names of secrets and file contents are arguments like any other", () => {
  const args = {
    page_token: KEY,
    nextToken: KEY,
    key: KEY,
    token: "0x6b175474e89094c44da98b954eedeac495271d0f",
    secret: "prod/shop/database",
    boarding_pass: "LH 454 seat 12A",
    password_hint: "the first dog",
    content: '{"password":"Your password"}',
    to: "me@shop.example; you@shop.example",
  };
  expect(stored(new Gate(), args)).toEqual(args);
});

test("text gives a secret away only by a plain name and a random value", () => {
  const text = `DB_PASSWORD=${KEY}1\n{"apiKey": "${KEY}2", "nextPageToken": "${KEY}3"}
    password = readPassword(prompt)\npassword: your-password-here\napi_key=\${secret:API_KEY}`;
  expect(secretsInText(text, []).map(({ value }) => value)).toEqual([`${KEY}1`, `${KEY}2`]);
});

test("settings of any size and shape are searched to the end", () => {
  for (const unit of ["a=", "a://", "a:@", '{"a":', "; a", "--a ", "A", 'a="', "Bearer ", "${"]) {
    const value = `${unit.repeat(3000 / unit.length)}\n--password ${KEY}`;
    expect(
      findSecrets({ env: { OPTIONS: value } }).secrets.map(({ value }) => value),
      unit,
    ).toContain(KEY);
  }
});

test.each([
  { passwords: [KEY] },
  { login: { pass: KEY } },
  { fields: [{ name: "password", value: KEY }] },
  { args: ["--password", KEY] },
  { env: [`DB_PASSWORD=${KEY}`] },
  { url: `https://h.example/x?api_key=${KEY}` },
  { url: `https://${KEY}@git.example/r.git` },
  { dsn: `host=db user=a password=${KEY}` },
  { command: `curl -H 'Authorization: Bearer ${KEY}' h.example` },
])("the secret inside %j is hidden", (args) => {
  expect(JSON.stringify(stored(new Gate(), args))).not.toContain(KEY);
});

test("a line that only speaks of a password is left alone", () => {
  const args = { title: "password: ask the office", args: ["--password-file", "pw.txt"], code: "password=read(path)" };
  expect(stored(new Gate(), args)).toEqual(args);
});

test.each([
  [{ env: { DBPASS: "Tr0ub4dor!x" } }, "Tr0ub4dor!x", true],
  [{ env: { ROOTPWD: "Tr0ub4dor!x" } }, "Tr0ub4dor!x", true],
  [{ env: { BYPASS: "internal-hosts" } }, "internal-hosts", false],
  [{ env: { SETTINGS: "<db><password>Tr0ub4dor!x</password></db>" } }, "Tr0ub4dor!x", true],
  [{ env: { API: `https://${KEY}:@api.example/` } }, KEY, true],
  [{ env: { API: `https://api.example/?appid=${"9f3c".repeat(8)}` } }, "9f3c".repeat(8), true],
  [{ args: ["db", "-p", "Tr0ub4dor!x"] }, "Tr0ub4dor!x", true],
  [{ args: ["docker", "-p", "127.0.0.1:5432:5432"] }, "127.0.0.1:5432:5432", false],
  [{ env: { API_KEY_PROD: KEY } }, KEY, true],
  [{ env: { SECRET_BACKEND: "hashicorp-vault" } }, "hashicorp-vault", false],
  [{ env: { KAGGLE_CREDENTIALS: "config/kaggle.ini" } }, "kaggle.ini", false],
])("of %j, whether %s is hidden is %s", (sources, value, isHidden) => {
  expect(new Gate(findSecrets(sources)).passText(value) !== value).toBe(isHidden);
});
