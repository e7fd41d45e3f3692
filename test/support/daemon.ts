import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { CassetteReader } from "../../src/cassette/cassette-reader.ts";
import { startDaemon } from "../../src/stage/daemon/daemon.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { BARE_ENV } from "./cli.ts";
import { BIN, RAW_SERVER, ROOT, scratch } from "./paths.ts";

export const RAW = { command: process.execPath, args: [RAW_SERVER] };
export const jobServer = (name = "jobs") => ({
  command: process.execPath,
  args: [join(ROOT, "test/fixtures/job-server.js"), name],
});
/** A server of both eras on the official SDK. */
export const SDK_STDIO = { command: process.execPath, args: [join(ROOT, "test/fixtures/sdk-server/stdio.js")] };

/** A daemon in this process, over a real stage. */
export async function daemonOn(stageOptions, options = {}) {
  const stage = await openStage(stageOptions);
  const daemon = await startDaemon(stage, { shared: {}, ...options });
  return { ...daemon, ...api(daemon), stage, close: () => daemon.close().then(() => stage.close()) };
}

/** Records the hand-framed server, the SDK's, and one that cannot start. `heard()` is all that the first has read. */
export async function rawRecorder(limits = {}) {
  const folder = scratch();
  const [source, heard] = [join(folder, "a.cassette"), join(folder, "heard")];
  const servers = { raw: { ...RAW, env: { HEARD: heard } }, sdk: SDK_STDIO, broken: { command: join(folder, "none") } };
  const daemon = await daemonOn({ source, mode: "record", servers }, { limits });
  const [url, sdk] = [`${daemon.url}/mcp/raw`, `${daemon.url}/mcp/sdk`];
  return { ...daemon, at: { source, url, sdk, heard: () => readFileSync(heard, "utf8") } };
}

/** The built `serve`, once it is ready. */
export async function serve(args: string[], nodeFlags: string[] = []) {
  const child = spawn(process.execPath, [...nodeFlags, BIN, "serve", ...args], { env: BARE_ENV });
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const exited = once(child, "close").then(([code]) => code);
  const line = await Promise.race([once(child.stdout, "data"), exited]);
  if (!Array.isArray(line)) throw new Error(`serve did not start: ${stderr}`);
  const ready = JSON.parse(line[0]);
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  return { ...ready, ...api(ready), child, exited, stop, stderr: () => stderr };
}

function api({ url, token }) {
  const headers = { authorization: `Bearer ${token}` };
  return {
    openTake: (body = {}) => send(`${url}/takes`, { body, headers }),
    endTake: (name, body = {}) => send(`${url}/takes/${encodeURIComponent(name)}/end`, { body, headers }),
    health: async () => (await send(`${url}/health`, { method: "GET", headers })).json,
  };
}

/** Starts a request by hand. `response` resolves at its headers, and `text()` is the body so far. */
export function start(url: string, { method = "POST", body = undefined, headers = {}, agent = undefined } = {}) {
  const all = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
  const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  const sent = request(url, { method, headers: given, agent });
  const chunks: Buffer[] = [];
  const response = new Promise((resolve, reject) => {
    sent.on("error", reject).on("response", (got) => resolve(got.on("data", (chunk) => chunks.push(chunk))));
  });
  const text = () => Buffer.concat(chunks).toString();
  const ended = response.then(async (got) => {
    if (!got.readableEnded) await once(got, "end");
    const json = got.headers["content-type"] === "application/json" ? JSON.parse(text()) : undefined;
    return { status: got.statusCode, headers: got.headers, text: text(), json: json ?? eventsIn(text()).at(-1)?.json };
  });
  ended.catch(() => {});
  sent.end(typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  return { response, ended, text, events: () => eventsIn(text()), abort: () => sent.destroy() };
}

export function send(url: string, options = {}) {
  return start(url, options).ended;
}

export function eventsIn(text: string) {
  return [...text.matchAll(/^event: message\n(?:id: (.*)\n)?data: (.*)\n\n/gm)].map(([, id, data]) => ({
    id,
    json: JSON.parse(data),
  }));
}

export const rpc = (id, method: string, params?: object) => ({ jsonrpc: "2.0", id, method, params });
export const toolCall = (id, name: string, args = {}, _meta = undefined) =>
  rpc(id, "tools/call", { name, arguments: args, _meta });
export const initialize = (capabilities = {}) =>
  rpc(0, "initialize", { protocolVersion: "2025-11-25", capabilities, clientInfo: { name: "raw", version: "1" } });

/** A legacy session, framed by hand. */
export async function session(url: string, { capabilities = {}, agent = undefined } = {}) {
  const opened = await send(url, { body: initialize(capabilities), agent });
  const headers = { "mcp-session-id": opened.headers["mcp-session-id"] };
  if (!headers["mcp-session-id"]) throw new Error(`No session: ${opened.text}`);
  const begin = (body) => start(url, { body, headers, agent });
  await begin({ jsonrpc: "2.0", method: "notifications/initialized" }).ended;
  let id = 1000;
  return {
    headers,
    start: begin,
    send: (body) => begin(body).ended,
    text: async (name: string, args = {}) =>
      (await begin(toolCall(id++, name, args)).ended).json.result.content[0].text,
  };
}

/** The body and headers of a modern request. */
export function modern({ params = {}, ...message }, capabilities = {}) {
  const _meta = {
    ...params._meta,
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  };
  return {
    body: { ...message, params: { ...params, _meta } },
    headers: {
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": message.method,
      "mcp-name": params.name ?? params.uri,
    },
  };
}

/** Every exchange in a cassette or log, with its take's name. */
export function exchangesIn(path: string) {
  const cassette = CassetteReader.open(path);
  try {
    return [...cassette.takes()].flatMap((take) =>
      [...cassette.exchanges(take)].map((exchange) => ({ ...exchange, take: take.name })),
    );
  } finally {
    cassette.close();
  }
}

export const callsIn = (path: string) => exchangesIn(path).filter(({ method }) => method === "tools/call");
