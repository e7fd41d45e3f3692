import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { isCall } from "../../src/mcp/wire/protocol.ts";
import { isFaithful } from "../../src/mcp/wire/served.ts";
import { listen } from "../fixtures/sdk-server/listen.js";
import { BARE_ENV } from "../support/cli.ts";
import { exchangesIn, SDK_STDIO, serve } from "../support/daemon.ts";
import { ROOT, scratch } from "../support/paths.ts";

const SUITE = join(ROOT, "test/e2e/node_modules/@modelcontextprotocol/conformance");
const HOOK = pathToFileURL(join(ROOT, "test/e2e/conformance/glob-sync.js")).href;
/** Applies only to a server that wraps a lone answer in an event stream, where the daemon sends plain JSON. */
const ONLY_FOR_STREAMS = "server-sse-streams-functional";

/** Runs the official suite. Gives the status of each check of the scenarios that the revision scores. */
async function conformance(url: string, revision: string) {
  const out = scratch();
  const args = ["--import", HOOK, join(SUITE, "dist/index.js"), "server", "--url", url, "--requirements", revision];
  await once(spawn(process.execPath, [...args, "-o", out], { env: BARE_ENV, cwd: out, stdio: "ignore" }), "close");
  const scored: string[] = parse(readFileSync(join(SUITE, `requirements/${revision}.yaml`), "utf8")).server;
  const scenarios = scored.map((name) => {
    const folder = readdirSync(out).find((found) => new RegExp(`^server-${name}-\\d{4}-`).test(found));
    const checks = JSON.parse(readFileSync(join(out, `${folder}/checks.json`), "utf8"));
    return { name, checks: checks.filter(({ id, status }) => status !== "INFO" && id !== ONLY_FOR_STREAMS) };
  });
  const failures = scenarios.flatMap(({ name, checks }) =>
    checks.filter(({ status }) => status === "FAILURE").map(({ id, errorMessage }) => `${name} ${id}: ${errorMessage}`),
  );
  const passed = scenarios.filter(
    ({ checks }) =>
      checks.some(({ status }) => status === "SUCCESS") && checks.every(({ status }) => status !== "FAILURE"),
  ).length;
  const statuses = scenarios.flatMap(({ name, checks }) => checks.map(({ id, status }) => `${name} ${id} ${status}`));
  return { failures, passed, statuses };
}

/** Both revisions against one URL, so that a cassette must hold the two eras in one take. */
async function both(url: string) {
  return { legacy: await conformance(url, "2025-11-25"), modern: await conformance(url, "2026-07-28") };
}

async function through(...args: string[]) {
  const daemon = await serve(args);
  return both(`${daemon.url}/mcp/default`).finally(daemon.stop);
}

const FULL_MARKS = { legacy: { failures: [], passed: 30 }, modern: { failures: [], passed: 37 } };

test("passes 30/30 and 37/37 directly, through record, and through replay with the server stopped", async () => {
  const [cassette, log] = [join(scratch(), "a.cassette"), join(scratch(), "log.cassette")];
  const server = await listen();
  const direct = await both(`${server.url}/mcp`);
  expect(direct).toMatchObject(FULL_MARKS);
  expect(await through(cassette, "--mode", "record", "--url", `${server.url}/mcp`)).toEqual(direct);
  await server.close();
  expect(await through(cassette, "--mode", "replay", "--log", log)).toEqual(direct);

  const replayed = exchangesIn(log);
  const unfaithful = replayed.filter(({ served }) => served !== undefined && !isFaithful(served));
  expect(unfaithful.map(({ method, tool, served, note }) => [method, tool, served, note.detail])).toEqual([]);
  // The suite's own checks of a payload are loose.
  const payloads = (exchanges) =>
    exchanges.filter(({ method }) => isCall(method)).map(({ result, error }) => result ?? error);
  expect(payloads(replayed)).toEqual(payloads(exchangesIn(cassette)));
});

test("passes in front of a server on stdio", async () => {
  const flags = ["--mode", "record", "--max-sessions", "4", "--", SDK_STDIO.command, ...SDK_STDIO.args];
  expect(await through(join(scratch(), "a.cassette"), ...flags)).toMatchObject(FULL_MARKS);
});
