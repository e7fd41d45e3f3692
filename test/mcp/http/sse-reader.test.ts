import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { eventBytes } from "../../../src/mcp/http/event-stream.ts";
import { SseReader } from "../../../src/mcp/http/sse-reader.ts";
import { seeded } from "../../support/random.ts";

const PIECES = ["data", "data: ", "event: ", "id: ", "retry: ", ":", " ", "7", "é読🎉", "\u2028", "\0", "\ufeff", "x"];
const BREAKS = ["\n", "\n", "\r", "\r\n", "\n\n"];

function read(chunks: Buffer[]) {
  const events = [];
  const reader = new SseReader(({ type, data }) => events.push([type, data.toString(), reader.lastId]));
  for (const chunk of chunks) reader.push(chunk);
  return { events, retryMs: reader.retryMs };
}

/** The standard's steps on whole text, with no regard for speed. */
function model(stream: string) {
  const events = [];
  let [data, type, id, retryMs] = [[], "", undefined, undefined];
  for (const line of stream
    .replace(/^\ufeff/, "")
    .split(/\r\n|\r|\n/)
    .slice(0, -1)) {
    const [, field, value = ""] = /^([^:]*)(?:: ?([\s\S]*))?$/.exec(line);
    if (line === "") {
      if (data.join("\n") !== "") events.push([type || "message", data.join("\n"), id]);
      [data, type] = [[], ""];
    } else if (field === "data") data.push(value);
    else if (field === "event") type = value;
    else if (field === "id" && !value.includes("\0")) id = Buffer.from(value).toString("latin1") || undefined;
    else if (field === "retry" && /^\d+$/.test(value)) retryMs = Number(value);
  }
  return { events, retryMs };
}

function cut(bytes: Buffer, random) {
  const chunks = [];
  for (let at = 0, step = 0; at < bytes.length; at += step) {
    step = random.below(random.pick([2, 5, 80]));
    chunks.push(bytes.subarray(at, at + step));
  }
  return chunks;
}

test("agrees with the standard on 5,000 random streams, however they are cut", () => {
  const random = seeded(24);
  let events = 0;
  for (let round = 0; round < 5000; round++) {
    const line = () =>
      Array.from({ length: random.below(4) }, () => random.pick(PIECES)).join("") + random.pick(BREAKS);
    const stream = Array.from({ length: random.below(30) }, line).join("") + random.pick(PIECES);
    const expected = model(stream);
    events += expected.events.length;
    expect(read(cut(Buffer.from(stream), random)), JSON.stringify(stream)).toEqual(expected);
  }
  expect(events).toBeGreaterThan(2000);
});

test("gives back any bytes that the writer framed, with each line break as LF", () => {
  const random = seeded(3);
  for (let round = 0; round < 1000; round++) {
    const data = Buffer.from(
      Array.from({ length: 1 + random.below(40) }, () => random.pick([10, 13, random.below(256)])),
    );
    const got = [];
    const reader = new SseReader((event) => got.push(event.data.toString("latin1")));
    for (const chunk of cut(eventBytes(data, "message", "1-1"), random)) reader.push(chunk);
    expect(got).toEqual([data.toString("latin1").replace(/\r\n?/g, "\n")]);
  }
});

test("a cut connection loses its half event and that event's id", async () => {
  const got = [];
  const reader = new SseReader(({ data }) => got.push(data.toString()));
  await reader.read(Readable.from([Buffer.from("id: 1\ndata: a\n\nid: 2\ndata: half")]));
  expect(reader.lastId).toBe("1");
  await reader.read(Readable.from([Buffer.from("data: b\n\n")]));
  expect([got, reader.lastId]).toEqual([["a", "b"], "1"]);
});

test("refuses an event over the limit, in one line or many, but not a long run of comments", () => {
  const push = (text) => () => new SseReader(() => {}, 100).push(Buffer.from(text));
  expect(push(`data: ${"x".repeat(100)}`)).toThrow(/limit/);
  expect(push("data: x\n".repeat(20))).toThrow(/limit/);
  expect(push(": keep-alive\n".repeat(100))).not.toThrow();
});
