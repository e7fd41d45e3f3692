import { expect, test } from "vitest";
import { OpenRequests } from "../../../src/engine/proxy/open-requests.ts";
import { readMessage, requestBytes } from "../../../src/mcp/wire/message.ts";

test("cancelled requests that are never answered do not pile up", () => {
  const requests = new OpenRequests();
  for (let id = 0; id < 3000; id++) {
    const request = { message: readMessage(requestBytes(String(id), "tools/call")), channel: undefined, at: 0 };
    requests.open(request);
    if (id > 0) requests.cancel(request);
  }
  expect(requests.all()).toHaveLength(1025);
  expect(requests.awaited().map(({ message }) => message.id)).toEqual(["0"]);
  expect(["1", "2999"].map((id) => requests.answer(id, undefined)?.message.id)).toEqual([undefined, "2999"]);
});
