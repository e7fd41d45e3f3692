import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { STARTER } from "../starter/recording.ts";
import { BARE_ENV, reprise, shownCalls } from "../support/cli.ts";
import { ROOT, scratch } from "../support/paths.ts";
import { confine, OPENCODE } from "./run/opencode.ts";

const CONFIG = `{
  // Neither server exists, so every answer has to come from the cassette.
  "mcp": {
    "docs": { "type": "local", "command": ["no-such-server"], "timeout": 120000 },
    "memory": {
      "type": "remote",
      "url": "http://127.0.0.1:1/mcp",
      "headers": { "Authorization": "Bearer {env:TOKEN}" },
      "oauth": false,
      "timeout": 120000,
    },
  },
}`;

test("opencode, on a scripted model, accepts its wrapped config and is served by both servers", async () => {
  const [config, log, out] = ["opencode.jsonc", "log.cassette", "run"].map((name) => join(scratch(), name));
  writeFileSync(config, CONFIG);
  await reprise(["wrap", config, "--mode", "replay", "--cassette", join(STARTER, "suite.cassette"), "--log", log]);

  // `run` only starts it here, beside the model and away from the network. Its servers are those of the config.
  const agent = `OPENCODE_CONFIG="${config}" "${OPENCODE}" run {prompt}`;
  const run = [
    "run",
    STARTER,
    "--task",
    "reorder-beans",
    "-k",
    "1",
    "--timeout",
    "600",
    "--out",
    out,
    "--agent",
    agent,
  ];
  const beside = ["--import", "tsx", "test/e2e/run/with-scripted-model.ts", STARTER, "reorder-beans"];
  const [command, ...args] = [...confine, process.execPath, ...beside, ...run];
  const seen = JSON.parse((await promisify(execFile)(command, args, { cwd: ROOT, env: BARE_ENV })).stdout);

  expect(seen.faults).toEqual([]);
  const calls = await shownCalls(log);
  expect(calls.map(({ served }) => served)).toEqual(Array(seen.calls).fill("exact"));
  expect(new Set(calls.map(({ server }) => server))).toEqual(new Set(["docs", "memory"]));
  const checked = await reprise(["check", log, "--task", join(STARTER, "tasks/reorder-beans.yaml")]);
  expect(checked.code, checked.stdout).toBe(0);
});
