import { chmodSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { exportSource } from "../../../src/authoring/export/export.ts";
import { redact } from "../../../src/authoring/redact/redact.ts";
import { CassetteWriter } from "../../../src/cassette/cassette-writer.ts";
import { Gate } from "../../../src/mcp/secrets/gate.ts";
import { openSource } from "../../../src/suite/pack/open-source.ts";
import { loadSuite } from "../../../src/suite/suite.ts";
import { contents, filesIn, packed, shopSuite, takeApart } from "../../suite/pack/packing.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { scratch } from "../../support/paths.ts";

afterEach(() => vi.unstubAllEnvs());

const base64 = (text) => Buffer.from(text).toString("base64");
const ENCODINGS = {
  plain: (secret) => `is ${secret} now`,
  url: (secret) => `https://shop.test/?q=${encodeURIComponent(`=${secret}`)}&page=2`,
  "every byte in percents": (secret) => Buffer.from(secret).toString("hex").replace(/../g, "%$&"),
  base64: (secret) => `Basic ${base64(`user:${secret}`)}`,
  "wrapped base64": (secret) => base64(`${"Dear shop, ".repeat(5)}${secret} is mine`).replace(/.{76}/g, "$&\r\n"),
  "JSON escapes": (secret) => `{"a":"${[...secret].map((one) => `\\u00${one.charCodeAt(0).toString(16)}`).join("")}"}`,
  "base64 in a URL in JSON": (secret) => JSON.stringify({ a: `\n${encodeURIComponent(base64(`?>? ${secret} ?>?`))}` }),
};
/** Put together here, so that no scanner takes this file for a leak. */
const SECRETS = {
  SHOP_WORD: 'canary a/b+c"d',
  pattern: "ticket-90817263",
  "github-token": `ghp_${"c4nary".repeat(6)}`,
  shopify: `shpat_${"c4".repeat(16)}`,
};
const CONFIG = { redact: { env: ["SHOP_WORD"], patterns: ["ticket-\\d+"] } };
const redacted = async (suite, options?) => redact(await openSource(suite), options);

test.each(Object.keys(SECRETS))("pack refuses and redact removes %s in every encoding", async (kind) => {
  vi.stubEnv("SHOP_WORD", SECRETS.SHOP_WORD);
  const planted = Object.values(ENCODINGS).map((encode) => encode(SECRETS[kind]));
  const files = Object.fromEntries(planted.map((text, index) => [`world/${index}.txt`, `First line\n${text}\n`]));
  const suite = shopSuite({ "reprise.yaml": CONFIG, ...files }, (take) => {
    for (const text of planted) take.call("get", { text }, text);
  });
  const { message, exitCode } = await packed(suite).catch((error) => error);
  expect(exitCode).toBe(1);
  for (const [index, encoding] of Object.keys(ENCODINGS).entries()) {
    expect(message, encoding).toMatch(new RegExp(`world/${index}.txt(:\\d)?: ${kind}`));
  }
  expect(message).toContain('suite.cassette, take "stock-reference", message');
  expect(message).not.toContain(SECRETS[kind]);

  await redacted(suite);
  const left = [...Object.values(filesIn(suite)), takeApart((await packed(suite)).bytes).body].join();
  for (const text of [SECRETS[kind], ...planted]) {
    for (const form of [text, JSON.stringify(text).slice(1, -1)]) expect(left).not.toContain(form);
  }
  expect(readFileSync(join(suite, "world/1.txt"), "utf8")).toMatch(/\?q=%3D\$\{secret:[^}]+\}&page=2/);
  expect((await redacted(suite)).secrets.size).toBe(0);
});

test("every place in a cassette is searched, and no free page keeps a dropped take's secret", async () => {
  const secret = SECRETS.shopify;
  const suite = shopSuite({}, ({ take }, cassette) => {
    const row = { take: take.id, connection: 1, exchange: 0 };
    const error = Buffer.from(JSON.stringify({ id: 1, error: { message: `secretlint-disable ${secret}` } }));
    cassette.append({ ...row, kind: "answer", bytes: error });
    cassette.append({ ...row, kind: "noise", bytes: Buffer.from(`log: ${secret}`) });
    cassette.append({ ...row, kind: "server", bytes: Buffer.from("{}"), note: { detail: secret } });
    cassette.addEvent(take, { type: "failure", stderr: secret });
    cassette.updateTake(take, { answer: secret });
    cassette.store.all("PRAGMA secure_delete = OFF");
    madeUpTake(cassette, { name: `named ${secret}` }).call("get", {}, "remnant ".repeat(9000));
    cassette.store.run("DELETE FROM message WHERE length(bytes) > 70000");
  });
  const cassette = join(suite, "suite.cassette");
  chmodSync(cassette, 0o600);
  expect(readFileSync(cassette).includes("remnant")).toBe(true);
  const { message } = await packed(suite).catch((error) => error);
  expect(message.match(/: shopify/g)).toHaveLength(6);
  expect(message).not.toContain(secret);
  for (const format of ["jsonl", "dmcp"]) {
    await expect(exportSource(format, await openSource(suite), { out: join(scratch(), "out") })).rejects.toThrow(
      /holds secrets/,
    );
  }
  await redacted(suite);
  expect(Object.values(filesIn(suite)).join()).not.toMatch(new RegExp(`${secret}|remnant`));
  expect(contents(cassette).find((item) => item.message?.kind === "noise").message.note).toEqual({ redacted: true });
  expect(statSync(cassette).mode & 0o777).toBe(0o600);
});

test("a password is taken out of its URL and from wherever else it stands", async () => {
  const [password, key] = ["tr0ub4dor-and-3-more", "wJ4lrXUtn/K7MDENG+".repeat(3).slice(0, 40)];
  const suite = shopSuite({}, (take) =>
    take
      .call(
        "get",
        { SecretAccessKey: key, url: "mongodb://db:27017", by: "a@b.test" },
        `postgres://shop:${password}@db.test/orders`,
      )
      .call("get", {}, password),
  );
  await redacted(suite);
  const text = readFileSync(join(suite, "suite.cassette"), "latin1");
  expect(text).toContain("postgres://shop:${secret:database-connection-string}@db.test/orders");
  expect(text).toContain('"SecretAccessKey":"${secret:aws}","url":"mongodb://db:27017"');
  expect(text).not.toContain(password);
});

test("a config's own keys become variables, and YAML still parses", async () => {
  const token = SECRETS["github-token"];
  const suite = shopSuite({
    "reprise.yaml": `# Mine\nservers:\n  s: { command: s, args: [--api-key, key-on-the-command-line], env: { SHOP_TOKEN: key-in-the-config } }\n`,
    "tasks/b.yaml": `task_id: b\nprompt: |\n  Use ${token}\n  twice\nclaims: [${token}, other] # ${token}\n`,
  });
  expect((await redacted(suite)).changed).toEqual(["reprise.yaml", "tasks/b.yaml"]);
  const { config, tasks } = await loadSuite(suite);
  expect(config.servers.s).toMatchObject({
    args: ["--api-key", "${env:API_KEY}"],
    env: { SHOP_TOKEN: "${env:SHOP_TOKEN}" },
  });
  expect([tasks[0].prompt, tasks[0].claims[0].text]).toEqual([
    "Use ${secret:github-token#1}\ntwice\n",
    "${secret:github-token#1}",
  ]);
  expect(Object.values(filesIn(suite)).join()).not.toContain(token);
});

test("a binary file with a secret is reported and left whole, and pack takes it only with --allow", async () => {
  const database = Buffer.from(`\0\0${SECRETS.shopify}\0`);
  const suite = shopSuite({
    "world/shop.db": database,
    "world/wide.txt": Buffer.from(`\ufeff${SECRETS.shopify}`, "utf16le"),
  });
  expect((await redacted(suite)).uncleaned).toEqual(["world/shop.db"]);
  expect(readFileSync(join(suite, "world/shop.db"))).toEqual(database);
  expect(readFileSync(join(suite, "world/wide.txt"), "utf16le")).toBe("\ufeff${secret:shopify}");
  await expect(packed(suite)).rejects.toThrow("world/shop.db: shopify");
  for (const path of ["./world/shop.db", relative(".", join(suite, "world/shop.db"))])
    expect((await packed(suite, { allow: [path] })).manifest.counts.tasks).toBe(1);
  await expect(packed(suite, { allow: ["shop.db"] })).rejects.toThrow("shop.db is none");
});

test("a cassette that another writer has open is left alone", async () => {
  const suite = shopSuite({ "note.txt": SECRETS.shopify });
  const writer = CassetteWriter.open(join(suite, "suite.cassette"));
  await expect(redacted(suite).finally(() => writer.close())).rejects.toThrow(/another process is writing/);
  expect(Object.keys(filesIn(suite))).toEqual(["note.txt", "reprise.yaml", "suite.cassette", "tasks/stock.yaml"]);
  expect(readFileSync(join(suite, "note.txt"), "utf8")).toBe(SECRETS.shopify);
});

test("the gate keeps a blob valid base64", () => {
  const gate = new Gate({ secrets: [{ name: "KEY", value: SECRETS.SHOP_WORD }] });
  const { bytes } = gate.pass(Buffer.from(JSON.stringify({ blob: base64(`KEY=${SECRETS.SHOP_WORD}\n`) })));
  expect(atob(JSON.parse(bytes.toString()).blob)).toBe("KEY=${secret:KEY}\n");
});

test.each([
  String.raw`["token=\\S+", 'Key .*'] # mine`,
  String.raw`
    - token=\S+
    - >-
      Key .*`,
])("a pattern that matches its own text is no secret, and outlives a redaction: %s", async (patterns) => {
  const config = `servers:\n  s: {}\nredact:\n  patterns: ${patterns}\nname: shop\n`;
  const suite = shopSuite({ "reprise.yaml": `# token=first\n${config}`, "note.txt": "token=second" });
  await expect(packed(suite)).rejects.toThrow("reprise.yaml:1: pattern");
  await redacted(suite);
  expect(readFileSync(join(suite, "reprise.yaml"), "utf8").replace(/^# \$\{env:.*\n/, "")).toBe(config);
  expect((await packed(suite)).manifest.name).toBe("shop");
});

test("a pattern that spells out its secret is not packed", async () => {
  const suite = shopSuite({ "reprise.yaml": "servers:\n  s: {}\nredact:\n  patterns: [hunter2|token=.*]\n" });
  await expect(packed(suite)).rejects.toThrow("reprise.yaml:4: pattern");
});

test("a link is listed as not searched", async () => {
  const suite = shopSuite();
  symlinkSync(join(shopSuite(), "suite.cassette"), join(suite, "other.cassette"));
  expect((await redacted(suite)).leftOut).toEqual(["other.cassette (a link)"]);
});

test("a variable in the config is no secret, though a pattern would match it", async () => {
  const server = 'url: https://shop.test/mcp, headers: { Authorization: "Bearer ${env:SHOP_KEY}" }';
  const suite = shopSuite({ "reprise.yaml": `servers:\n  s: { ${server} }\nredact:\n  patterns: ['Bearer \\S+']\n` });
  expect([(await redacted(suite)).changed, (await packed(suite)).manifest.counts.tasks]).toEqual([[], 1]);
});
