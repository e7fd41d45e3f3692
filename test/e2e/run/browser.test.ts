import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, scratch } from "../../support/paths.ts";
import { outcomes, suiteOf } from "./live-then-replay.ts";

const SERVER = join(ROOT, "test/e2e/node_modules/@playwright/mcp/cli.js");
const FORM =
  '<!doctype html><title>News</title><form method="post"><input id="email" name="email" aria-label="Email"></form>';

test("Chromium fills in a local page through @playwright/mcp, and the run replays with both stopped", async () => {
  const folder = scratch();
  const [subscribers, launch] = [join(folder, "subscribers.txt"), join(folder, "launch.json")];
  const site = createServer(async (request, response) => {
    const email = new URLSearchParams(await text(request)).get("email");
    if (email) appendFileSync(subscribers, `${email}\n`);
    response.setHeader("content-type", "text/html").end(email ? "<!doctype html><title>Subscribed</title>" : FORM);
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  const stop = () => site.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${site.address().port}`;
  // No name resolves, so the browser can reach nothing but the page.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"];
  writeFileSync(launch, JSON.stringify({ browser: { launchOptions: { args } } }));
  const flags = [
    "--headless",
    "--isolated",
    "--no-sandbox",
    "--executable-path",
    "/usr/bin/chromium",
    "--config",
    launch,
  ];
  const browser = {
    command: process.execPath,
    args: [SERVER, ...flags, "--allowed-origins", url, "--timeout-action", "120000", "--timeout-navigation", "120000"],
    cwd: "${workdir}",
    env: { HOME: "${workdir}" },
  };
  const suite = suiteOf(
    { servers: { browser }, sandbox: { setup: ["cp", "/dev/null", subscribers] } },
    {
      task_id: "subscribe",
      prompt: `Subscribe ada@example.com to the newsletter at ${url}.`,
      checkpoints: [
        { kind: "tool_effect", equivalence_set: [{ server_id: "browser", tool_name: "browser_navigate" }] },
        { kind: "state_condition", probe: { command: ["grep", "-qx", "ada@example.com", subscribers] } },
      ],
    },
  );
  const open = ["browser__browser_navigate", { url }];
  const subscribe = (email) => [open, ["browser__browser_type", { target: "#email", text: email, submit: true }]];
  const plan = {
    "subscribe#1": subscribe("ada@example.com"),
    "subscribe#2": [open],
    "subscribe#3": subscribe("bob@example.com"),
  };
  const expected = [
    ["pass", true, true],
    ["fail", true, false],
  ];
  expect(await outcomes(suite, "record", plan, 2)).toEqual(expected);

  stop();
  writeFileSync(join(suite, "reprise.yaml"), "servers: { browser: { command: no-such-server } }");
  expect(await outcomes(suite, "replay", plan, 3)).toEqual([...expected, ["inconclusive", true, null]]);
});
