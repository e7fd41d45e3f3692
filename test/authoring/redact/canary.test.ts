import { join } from "node:path";
import { expect, test } from "vitest";
import { spellingsOf } from "../../../src/mcp/secrets/spellings.ts";
import { scriptedAgent } from "../../eval/harness/sales-suite.ts";
import { filesIn, takeApart, writeFiles } from "../../suite/pack/packing.ts";
import { reprise } from "../../support/cli.ts";
import { ROOT, scratch } from "../../support/paths.ts";
import { RawClient } from "../../support/raw-client.ts";

const forms = (secret) => [secret, encodeURIComponent(secret), btoa(secret), JSON.stringify({ secret })].join(" ");
const plan = (secret, ...more) => ({
  leak: [["s__get_result", { text: forms(secret) }], ["s__get_error", {}], ...more, { say: `Done. ${forms(secret)}` }],
  crash: [["s__get_crash", {}]],
});
const task = (task_id, tool_name) => ({
  task_id,
  prompt: "Ask.",
  checkpoints: [{ kind: "tool_effect", equivalence_set: [{ server_id: "s", tool_name }] }],
});

test("a canary in every place and encoding reaches no file, and the pack replays under another secret", async () => {
  const [canary, other] = ['canary-a/b+c"d', 'someone/else+"s'];
  const cwd = writeFiles(scratch(), {
    "suite/reprise.yaml": {
      servers: {
        s: {
          command: process.execPath,
          args: [join(ROOT, "test/fixtures/leaky-server.js")],
          env: { SHOP_WORD: "${env:SHOP_WORD}" },
        },
      },
      redact: { env: ["SHOP_WORD"] },
    },
    "suite/tasks/all.json": [task("leak", "get_result"), task("crash", "get_crash")],
  });
  const under = (SHOP_WORD, ...args) => reprise(args, { cwd, env: { SHOP_WORD } });
  const attempt = (secret, source, out, steps, ...flags) =>
    under(secret, "run", source, "-k", "1", "--agent", scriptedAgent(steps), "--out", out, ...flags);

  await attempt(canary, "suite", "recorded", plan(canary), "--mode", "record");
  await attempt(
    canary,
    "suite",
    "missed",
    plan(canary, ["s__get_result", { text: `not ${canary}` }]),
    "--task",
    "leak",
  );
  const outputs = [
    await under(canary, "pack", "suite", "--out", "suite.pack"),
    await under(canary, "export", "jsonl", "suite.pack", "--out", "suite.jsonl"),
    await under(canary, "report", "recorded", "--format", "html", "--out", "report.html"),
    await under(canary, "show", "missed/run.cassette"),
  ];
  const files = filesIn(cwd);
  const all = [...Object.values(files), takeApart(files["suite.pack"]).body, JSON.stringify(outputs)].join();
  for (const spelling of spellingsOf(canary)) expect(all).not.toContain(spelling);
  for (const place of ["result", "error", "stdout", "stderr"])
    expect(`${files["suite.jsonl"]}${files["recorded/run.cassette"]}`).toContain(`${place} \${secret:SHOP_WORD}`);
  expect(files["suite.jsonl"].toString()).toContain("Done. ${secret:SHOP_WORD}");

  expect((await attempt(other, "suite.pack", "elsewhere", plan(other), "--task", "leak", "--min-pass", "1")).code).toBe(
    0,
  );
});

test("the canary is in no byte of a live recorder's WAL, nor of the one that it leaves when killed", async () => {
  const [canary, folder] = ['canary-a/b+c"d', scratch()];
  const config = join(writeFiles(scratch(), { "reprise.yaml": { redact: { env: ["SHOP_WORD"] } } }), "reprise.yaml");
  const server = [process.execPath, join(ROOT, "test/fixtures/leaky-server.js")];
  const args = ["record", join(folder, "live.cassette"), "--config", config, "--", ...server];
  const client = RawClient.reprise(args, { SHOP_WORD: canary });
  await client.request("initialize", { protocolVersion: "2025-11-25", capabilities: {} });
  expect((await client.call("get_result", { text: forms(canary) })).result.content[0].text).toContain(canary);
  await client.call("get_error");
  const wal = () => `${filesIn(folder)["live.cassette-wal"]}`;
  for (const place of ["result", "error", "stdout"]) await expect.poll(wal).toContain(`${place} \${secret:SHOP_WORD}`);
  const live = Object.values(filesIn(folder));
  client.child.kill("SIGKILL");
  await client.exited;
  expect(wal()).toContain('"text":"${secret:SHOP_WORD}');
  const all = [...live, ...Object.values(filesIn(folder))].join();
  for (const spelling of spellingsOf(canary)) expect(all).not.toContain(spelling);
});
