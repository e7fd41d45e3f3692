import { join } from "node:path";
import { expect, test } from "vitest";
import { redact } from "../../../src/authoring/redact/redact.ts";
import { StandIns } from "../../../src/authoring/redact/stand-ins.ts";
import { openSource } from "../../../src/suite/pack/open-source.ts";
import { filesIn, shopSuite, writeFiles } from "../../suite/pack/packing.ts";
import { reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { seeded } from "../../support/random.ts";

const CARD = "Odile Marchbanks\nodile.m+shop@brasswork.test\n+1 (415) 555-0132";

function contactSuite(wanted: string) {
  const mailed = {
    must_include: { to: "odile.m+shop@brasswork.test" },
    must_match: { to: { contains: "@brasswork.test", regex: "^odile\\.m\\+shop@brasswork\\.test$" } },
  };
  const task = {
    task_id: "mail",
    prompt: "Write to Odile Marchbanks, then give me her number.",
    reference_take: "stock-reference",
    checkpoints: [
      { kind: "tool_effect", equivalence_set: [{ server_id: "s", tool_name: "send_mail" }], arg_predicate: mailed },
      { kind: "value_produced", predicate: { contains_all: ["Odile", wanted] } },
    ],
  };
  return shopSuite({ "tasks/mail.json": task, "world/Marchbanks/odile_marchbanks.txt": CARD }, (take) => {
    take.call("get_contact", { query: "marchbanks" }, JSON.stringify({ card: CARD, tel: "tel:4155550132" }));
    take.call(
      "send_mail",
      { to: "odile.m+shop@brasswork.test", raw: btoa(`To: ${CARD}`) },
      "Sent to ODILE.M%2Bshop%40brasswork.test",
    );
  });
}

test("stand-ins replace people in the cassette, tasks, files and their names, and the tasks still pass", async () => {
  const suite = contactSuite("(415) 555-0132");
  const cwd = writeFiles(scratch(), { "names.txt": "\ufeff# Customers\r\nOdile Marchbanks\r\n\r\n" });
  const clean = () => reprise(["redact", suite, "--personal", "--names", "names.txt"], { cwd });
  expect(await clean()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("e-mail addresses 1, phone numbers 1, words of names 2"),
  });
  const files = filesIn(suite);
  expect(Object.entries(files).join()).not.toMatch(/odile|marchbanks|brasswork|555.?0132|T2RpbGU|IE9kaWxl/i);
  expect(
    (await reprise(["run", suite, "--reference", "-k", "1", "--min-pass", "1", "--out", join(cwd, "run")])).code,
  ).toBe(0);
  await clean();
  expect(filesIn(suite)).toEqual(files);
});

test("if a task would no longer pass, nothing changes without --force", async () => {
  const suite = contactSuite("0132");
  const [before, source] = [filesIn(suite), await openSource(suite)];
  await expect(redact(source, { personal: { names: [] } })).rejects.toThrow(/no longer pass: mail/);
  expect(filesIn(suite)).toEqual(before);
  expect((await redact(source, { personal: { names: [] }, force: true })).broken).toEqual(["mail"]);
});

function replaced(text: string, names: string[] = []) {
  const standIns = new StandIns(names);
  standIns.learn(text);
  return standIns.replace(text);
}

test.each([
  ["a@x.test, b@x.test, A@X.test", "person1@domain1.example, person2@domain1.example, person1@domain1.example"],
  ["person1@domain1.example and 'o'hara@x.test'", "person1@domain1.example and 'person2@domain2.example'"],
  ["+44 20 7946 0958 or 020 7946 0958.", "+44 20 7000 0001 or 020 7000 0001."],
  ["415-555-0132, 415.555.0199, +14155550132", "415-000-0001, 415.000.0002, +14150000001"],
  ["Call 415 555 0132 or (212) 555-0111 2 times", "Call 415 000 0001 or (212) 000-0002 2 times"],
])("%s", (text, expected) => expect(replaced(text)).toBe(expected));

test("dates, ids, amounts, versions and logins are not personal data", () => {
  const text =
    "2026-03-01 12:30:45 +0100, 1754900000000, 192.168.100.200, +48.8582599, 1 234 567 890, 978-0-306-40615-7, git@host.test:a, logo@2x.png, pkg@1.2.3";
  expect(replaced(text)).toBe(text);
});

test("a name keeps its case and its words, in any script, and a short common word is spared", () => {
  expect(replaced("Will Ives will ask IVES, will_ives and Willow. 请问王伟在吗", ["Will Ives", "王伟"])).toMatch(
    /^X(\w+) X(\w+) will ask X[A-Z]+, x\1_x\2 and Willow\. 请问x\w+在吗$/,
  );
});

test("the letters of a name in an image, a hash or a UUID are left alone", () => {
  const random = seeded(1);
  const image = Buffer.from(Uint8Array.from({ length: 300_000 }, () => random.below(256))).toString("base64");
  const hashes = "9f3ada71c0de5b2e44d1aa90c7e6f3b8d2a41c05 0b1e7c52-1ada-4222-8333-444455556666";
  for (const data of [image, image.replace(/.{76}/g, "$&\r\n").slice(0, 78_000), hashes]) {
    expect(replaced(`Ada ${data} Li`, ["Ada", "Li"]) === `Xfikan ${data} Xhuran`).toBe(true);
  }
  expect(replaced("home/Ada/2026/li7", ["Ada", "Li"])).toBe("home/Xfikan/2026/xhuran7");
});

test("a name is found whether its accents are composed or not", () => {
  expect(replaced("Jos\u00e9 and Jose\u0301", ["Jos\u00e9"])).toBe("Xfikan and Xfikan");
});

test("two files are never given one name", async () => {
  const suite = shopSuite({ "world/to a@x.test": "one", "world/to A@x.test": "two" });
  const before = filesIn(suite);
  await expect(redact(await openSource(suite), { personal: { names: [] } })).rejects.toThrow(
    /two files would be named/,
  );
  expect(filesIn(suite)).toEqual(before);
});
