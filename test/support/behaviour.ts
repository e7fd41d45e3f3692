/** One behaviour suite, for any face, any upstream and either era. */
import { join } from "node:path";
import { expect } from "vitest";
import { clientOn, TRANSPORTS } from "./any-face.ts";
import { callsIn, daemonOn, exchangesIn, SDK_STDIO } from "./daemon.ts";
import { scratch } from "./paths.ts";

const AWKWARD = 'é読🎉 \u2028 "quoted"\nline';

export const serverOn = (remote, transport) =>
  ({
    stdio: SDK_STDIO,
    http: { url: `${remote.url}/mcp` },
    sse: { url: `${remote.url}/sse`, transport: "sse" },
    ws: { url: `${remote.url.replace("http", "ws")}/mcp` },
  })[transport];

/** What translates between eras. */
export async function plainBehaviour({ client, text }, prefix = "") {
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain(`${prefix}get_echo`);
  expect(JSON.parse(await text(`${prefix}get_echo`, { say: AWKWARD }))).toEqual({ say: AWKWARD });
  expect(await text(`${prefix}get_in_region`, { region: "Zürich" })).toBe("Zürich");
  const tags = ["a", "b", "c", "d"];
  const echoes = await Promise.all(tags.map((tag) => text(`${prefix}get_echo`, { tag })));
  expect(echoes.map((echo) => JSON.parse(echo).tag)).toEqual(tags);
  expect((await client.callTool({ name: `${prefix}test_error_handling` })).isError).toBe(true);
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toContain("test://static-text");
  expect((await client.readResource({ uri: "test://template/7/data" })).contents[0].text).toBe('{"id":"7"}');
  await expect(client.readResource({ uri: "test://absent" })).rejects.toThrow(/not found/i);
  const prompt = { name: `${prefix}test_prompt_with_arguments`, arguments: { arg1: "x", arg2: "y" } };
  expect((await client.getPrompt(prompt)).messages[0].content.text).toBe("First x, then y.");
  const progress = [];
  await text(`${prefix}test_tool_with_progress`, {}, { onprogress: (step) => progress.push(step.progress) });
  expect(progress).toEqual([0, 50, 100]);
}

/** What has another shape in each era. */
async function talkativeBehaviour({ client, text, told }, era, prefix = "") {
  expect(await text(`${prefix}test_input_required_result_sampling`)).toContain("Paris");
  expect(await text(`${prefix}test_input_required_result_list_roots`)).toContain("file:///project");
  expect(await text(`${prefix}test_input_required_result_multi_round`)).toContain("red");
  if (era === "legacy") await client.setLoggingLevel("info");
  const _meta = era === "modern" ? { "io.modelcontextprotocol/logLevel": "info" } : undefined;
  await client.callTool({ name: `${prefix}test_logging_tool`, _meta });
  await expect.poll(() => told).toEqual(["started", "working", "done"]);
  if (era === "modern") await client.listen({ toolsListChanged: true });
  await text(`${prefix}test_trigger_tool_change`);
  await expect.poll(() => told.slice(3, 4)).toEqual(["tools changed"]);
}

async function cancelling({ text }, tag, prefix = "") {
  const stop = new AbortController();
  const call = text(`${prefix}get_until_cancelled`, { tag }, { signal: stop.signal }).catch(() => "cancelled");
  await expect.poll(() => text(`${prefix}get_heard`)).toContain(`started ${tag}`);
  stop.abort();
  expect(await call).toBe("cancelled");
  await expect.poll(() => text(`${prefix}get_heard`)).toContain(`cancelled ${tag}`);
}

/** Records through one face, then replays through the next. */
export async function recordAndReplay({ era, face, servers, route, prefix = "" }) {
  const [source, log] = [join(scratch(), "a.cassette"), join(scratch(), "log.cassette")];
  const recorder = await daemonOn({ source, mode: "record", servers });
  const live = await clientOn(recorder.url, face, era, route);
  await plainBehaviour(live, prefix);
  await talkativeBehaviour(live, era, prefix);
  await cancelling(live, source, prefix);
  await live.client.close();
  await recorder.close();
  const calls = callsIn(source);
  expect(new Set(calls.map(({ server }) => server))).toEqual(new Set(["sdk"]));
  expect(calls.filter(({ tool }) => tool.endsWith("multi_round"))).toMatchObject([
    { rounds: era === "modern" ? 3 : 1 },
  ]);
  expect(calls.find(({ tool }) => tool === "get_until_cancelled")).toMatchObject({ cancelled: true });
  expect(exchangesIn(source).filter(({ note }) => note.failure)).toEqual([]);

  const player = await daemonOn({ source, mode: "replay", log });
  const next = TRANSPORTS[(TRANSPORTS.indexOf(face) + 1) % TRANSPORTS.length];
  const same = await clientOn((await player.openTake()).json.url, next, era, route);
  await plainBehaviour(same, prefix);
  await talkativeBehaviour(same, era, prefix);
  await same.client.close();
  await player.close();
  expect(new Set(callsIn(log).map(({ served }) => served))).toEqual(new Set(["exact"]));
}
