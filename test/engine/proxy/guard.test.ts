import { expect, test } from "vitest";
import { guarded } from "../../../src/engine/proxy/guard.ts";
import { notificationBytes, requestBytes } from "../../../src/mcp/wire/message.ts";

test("a delayed call that is cancelled meanwhile never reaches the server", async () => {
  const heard = [];
  const server = (listener) => ({
    send: ({ bytes }) => heard.push(JSON.parse(bytes).id),
    end: () => listener.closed({ cause: "ended", asked: true }),
    close() {},
  });
  await new Promise((closed) => {
    const link = guarded(server, () => ({ delayMs: 1 }))({ frame() {}, closed });
    for (const id of ["1", "2"]) link.send({ bytes: requestBytes(id, "tools/call", { name: "set" }) });
    link.send({ bytes: notificationBytes("notifications/cancelled", { requestId: 1 }) });
    link.end();
  });
  expect(heard).toEqual([undefined, 2]);
});
