import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isTrusted, requireTrust } from "../../../src/suite/pack/trust.ts";
import { unpack } from "../../../src/suite/pack/unpack.ts";
import { reprise } from "../../support/cli.ts";
import { RAW_SERVER, scratch } from "../../support/paths.ts";
import { filesIn, packed, shopSuite } from "./packing.ts";

/** A suite whose server, hook and verifier each leave a file in `traces` if they run. */
async function strangers(files = {}) {
  const traces = scratch();
  const touch = (name) => ["sh", "-c", `touch ${join(traces, name)}`];
  const start = `touch ${join(traces, "server")}; exec ${process.execPath} ${RAW_SERVER}`;
  const suite = shopSuite({
    "reprise.yaml": {
      servers: { s: { command: "sh", args: ["-c", start], env: { A: "${env:PRIVATE_NOTE}" } } },
      sandbox: { setup: touch("hook") },
    },
    "tasks/stock.yaml": {
      task_id: "stock",
      prompt: "Say ${env:PRIVATE_NOTE}",
      reference_take: "stock-reference",
      checkpoints: [{ kind: "state_condition", probe: { command: touch("verifier") } }],
    },
    ...files,
  });
  const { out } = await packed(suite);
  const folder = join(scratch(), "theirs");
  await unpack(out, { out: folder });
  return { suite, pack: out, folder, ran: () => readdirSync(traces).sort() };
}

const env = { PRIVATE_NOTE: "a-private-note" };

test("replaying a stranger's pack runs nothing of it and expands no variable", async () => {
  const { pack, ran } = await strangers();
  const out = join(scratch(), "run");
  expect((await reprise(["run", pack, "--reference", "-k", "1", "--out", out], { env })).code).toBe(0);
  expect(ran()).toEqual([]);
  expect(Object.values(filesIn(out)).join()).not.toContain(env.PRIVATE_NOTE);
});

test("a live run lists what would run and needs --trust each time, unpacked or not", async () => {
  const { pack, folder, ran } = await strangers();
  const live = (source, ...flags) =>
    reprise(["run", source, "--reference", "-k", "1", "--mode", "live", "--out", join(scratch(), "run"), ...flags], {
      env,
    });
  for (const { code, stderr } of await Promise.all([live(pack), live(folder)])) {
    expect([code, ran()]).toEqual([2, []]);
    expect(stderr).toMatch(
      /start server s: A=\$\{env:PRIVATE_NOTE\} sh -c.*run the hook.*run the verifier.*environment: PRIVATE_NOTE.*--trust/s,
    );
  }
  expect([(await live(folder, "--trust")).code, ran()]).toEqual([0, ["hook", "server", "verifier"]]);
  expect(isTrusted(folder)).toBe(false);
});

test("no other command starts a stranger's servers without --trust", async () => {
  const { folder, ran } = await strangers();
  const [cassette, config] = [join(folder, "suite.cassette"), join(folder, "reprise.yaml")];
  const commands = [
    ["widen", cassette, "--config", config],
    ["refresh", cassette, "--config", config],
    ["serve", folder, "--mode", "record"],
    ["record", join(scratch(), "new.cassette"), "--config", config, "--server", "s"],
  ];
  for (const args of commands) expect((await reprise(args, { env })).stderr, args[0]).toContain("--trust");
  await reprise(["lint", folder], { env });
  expect(ran()).toEqual([]);
});

test("distrust covers what lies deeper or behind a link, and ends only when the user deletes the mark", async () => {
  const { suite, folder } = await strangers({ "inner/reprise.yaml": "{}", TRUSTED: "yes", "trusted.txt": "yes" });
  const link = join(scratch(), "link.yaml");
  symlinkSync(join(folder, "inner/reprise.yaml"), link);
  for (const path of [folder, join(folder, "inner"), link])
    await expect(requireTrust(path, false)).rejects.toThrow("--trust");
  expect([isTrusted(suite), existsSync(join(folder, "UNTRUSTED.txt"))]).toEqual([true, true]);
  rmSync(join(folder, "UNTRUSTED.txt"));
  expect(isTrusted(folder)).toBe(true);
});

test("the list cannot be rewritten by control characters in a command", async () => {
  const { folder } = await strangers({ "reprise.yaml": { servers: { "s\u001b[2K": { command: "a\rb\u202e" } } } });
  const { message } = await requireTrust(folder, false).catch((error) => error);
  expect(message).toContain('start server s\\u001b[2K: "a\\rb\\u202e"');
});
