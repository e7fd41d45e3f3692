import { connect } from "node:net";
import { initialize } from "../support/daemon.ts";

/** A legacy session on one socket. It reads HTTP by hand, since the cost of a real client would hide the servers'. */
export async function thinSession(url: string) {
  const { port, pathname, host } = new URL(url);
  const socket = connect(Number(port), "127.0.0.1").setNoDelay().setEncoding("latin1");
  let head = `POST ${pathname} HTTP/1.1\r\nHost: ${host}\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n`;
  let received = "";
  let answered;
  let failed;
  socket.on("error", (error) => failed(error));
  socket.on("data", (chunk) => {
    received += chunk;
    const bodyAt = received.indexOf("\r\n\r\n") + 4;
    const length = /^content-length: (\d+)/im.exec(received)?.[1];
    if (bodyAt > 3 && (length ? received.length >= bodyAt + Number(length) : received.endsWith("\r\n0\r\n\r\n")))
      answered(received);
  });
  /** Resolves to the whole response. One request at a time. */
  const post = (body: string) =>
    new Promise<string>((resolve, reject) => {
      [received, answered, failed] = ["", resolve, reject];
      socket.write(`${head}Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    });
  const id = /^mcp-session-id: (.*)\r$/im.exec(await post(JSON.stringify(initialize())))?.[1];
  head += `${id ? `Mcp-Session-Id: ${id}\r\n` : ""}MCP-Protocol-Version: 2025-11-25\r\n`;
  await post('{"jsonrpc":"2.0","method":"notifications/initialized"}');
  return { post, close: () => socket.destroy() };
}
