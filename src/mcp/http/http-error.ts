import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { Json } from "../../base/json/json.ts";
import { errorBytes } from "../wire/message.ts";
import { ERROR } from "../wire/protocol.ts";
import { JSON_TYPE } from "./body.ts";

interface Details {
  code?: number;
  data?: Json;
  /** Of the request, as JSON text. */
  id?: string;
  headers?: OutgoingHttpHeaders;
}

/** A request that is refused at the door. It reaches no server and no cassette. */
export class HttpError extends Error {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;
  readonly body: Buffer;

  constructor(status: number, message: string, { code = ERROR.refused, data, id = "", headers = {} }: Details = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
    this.body = errorBytes(id, code, message, data);
  }
}

export function notAllowed(allow: string): HttpError {
  return new HttpError(405, `This route takes ${allow}.`, { headers: { allow } });
}

export function sendJson(response: ServerResponse, status: number, body: Buffer, headers?: OutgoingHttpHeaders): void {
  response.writeHead(status, { "content-type": JSON_TYPE, "content-length": body.length, ...headers }).end(body);
}

export function sendAccepted(response: ServerResponse): void {
  response.writeHead(202, { "content-length": 0 }).end();
}
