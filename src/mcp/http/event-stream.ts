import type { ServerResponse } from "node:http";
import { EVENT_STREAM } from "./body.ts";

const HEADERS = { "content-type": EVENT_STREAM, "cache-control": "no-cache, no-transform", "x-accel-buffering": "no" };
const END_OF_EVENT = Buffer.from("\n\n");

export function eventBytes(data: Buffer, type: string, id?: string): Buffer {
  const head = Buffer.from(`event: ${type}\n${id === undefined ? "" : `id: ${id}\n`}data: `);
  const broken = data.includes(0x0a) || data.includes(0x0d);
  const lines = broken ? Buffer.from(data.toString("latin1").replace(/\r\n?|\n/g, "\ndata: "), "latin1") : data;
  return Buffer.concat([head, lines, END_OF_EVENT]);
}

/** Makes a response an event stream, with comments that keep clients and gateways from timing it out. */
export function openEventStream(response: ServerResponse, keepAliveMs: number): void {
  response.writeHead(200, HEADERS).flushHeaders();
  const timer = setInterval(() => response.writableEnded || response.write(": keep-alive\n\n"), keepAliveMs);
  response.on("close", () => clearInterval(timer));
}
