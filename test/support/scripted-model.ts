/**
 * A scripted stand-in for a model's provider, on loopback. It speaks OpenAI's chat completions and Anthropic's messages,
 * whole or streamed, and streams OpenAI's responses and Gemini's content. It answers 400 to a request that the real ones
 * would refuse. No model is involved.
 */
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { anthropic, openai } from "./scripted-dialects.ts";
import { gemini, responses } from "./scripted-signing-dialects.ts";

export const SCRIPTED_KEY = "scripted-key-0123456789abcdef";

const DIALECTS = { "/v1/chat/completions": openai, "/v1/responses": responses, "/v1/messages": anthropic };

export interface ModelRequest {
  path: string;
  model: string;
  system: string;
  /** The first and the last user message. */
  prompt: string;
  last: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The text of each tool result so far. */
  results: string[];
  /** How many times the model has already spoken in this conversation. */
  turn: number;
  body;
  headers;
}

export interface ModelReply {
  text?: string;
  /** Sent as the text. */
  json?: unknown;
  /** Arguments given as a string are sent as they stand, so they can be malformed. */
  calls?: { name: string; arguments?: unknown; fields?: object }[];
  /** For chat completions: deltas to stream first, such as a host's reasoning. A call's `fields` are added to it. */
  deltas?: object[];
  /** OpenAI's `finish_reason`, such as `length` or `content_filter`. */
  finish?: string;
  /** An HTTP error, whose message is `text`. */
  status?: number;
  /** Sent as it stands, as the whole of that error. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Drops the connection halfway through the reply. */
  cut?: boolean;
  /** The default is 100 in and 10 out. */
  usage?: { input: number; output: number; cost?: number; thinking?: number };
}

type Reply = string | ModelReply;

/** A list is played by turn: its Nth item answers a conversation in which the model has spoken N times. */
export type Script = Reply[] | ((request: ModelRequest) => Reply | Promise<Reply>);

export async function scriptedModel(script: Script, { key = SCRIPTED_KEY } = {}) {
  const requests: ModelRequest[] = [];
  /** What was wrong with each request that was refused, and what the script threw. */
  const faults: string[] = [];
  const server = createServer(async (incoming, outgoing) => {
    const fail = (status: number, message: string, headers = {}, body?) => {
      outgoing.writeHead(status, { "content-type": "application/json", ...headers });
      outgoing.end(JSON.stringify(body ?? { type: "error", error: { type: "scripted_error", message } }));
    };
    const path = incoming.url?.split("?")[0] ?? "";
    const named = /^\/v1(?:beta)?\/models\/(.+):streamGenerateContent$/.exec(path)?.[1];
    const dialect = named ? gemini : DIALECTS[path];
    if (!dialect || incoming.method !== "POST") return fail(404, `There is no ${incoming.method} ${incoming.url}.`);
    const given = dialect.keyOf(incoming.headers);
    if (given !== key) return fail(401, `Incorrect API key provided: ${given}.`);
    try {
      const body = JSON.parse(await readText(incoming));
      const request = { ...dialect.read(body), model: named ?? body.model, path, body, headers: incoming.headers };
      const number = requests.push(request);
      const said = Array.isArray(script) ? script[Math.min(request.turn, script.length - 1)] : await script(request);
      const reply: ModelReply = typeof said === "string" ? { text: said } : said;
      if (reply.status) return fail(reply.status, reply.text ?? "The script refuses.", reply.headers, reply.body);
      const turn = {
        id: `scripted-${number}`,
        model: body.model,
        text: reply.json === undefined ? reply.text : JSON.stringify(reply.json),
        calls: (reply.calls ?? []).map(({ name, arguments: args = {}, fields }, index) => ({
          id: `call_${number}_${index}`,
          name,
          fields,
          arguments: typeof args === "string" ? args : JSON.stringify(args),
        })),
        deltas: reply.deltas ?? [],
        finish: reply.finish ?? (reply.calls?.length ? "tool_calls" : "stop"),
        usage: reply.usage ?? { input: 100, output: 10 },
      };
      const streams = body.stream || named;
      const payload = streams ? dialect.stream(turn) : JSON.stringify(dialect.whole(turn));
      outgoing.writeHead(200, { "content-type": streams ? "text/event-stream" : "application/json" });
      if (reply.cut) outgoing.write(payload.slice(0, payload.length / 2), () => outgoing.destroy());
      else outgoing.end(payload);
    } catch (error) {
      faults.push(String(error));
      fail(400, String(error));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    /** For `--base-url`. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    key,
    env: { OPENAI_API_KEY: key, ANTHROPIC_API_KEY: key, GEMINI_API_KEY: key },
    requests,
    faults,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
