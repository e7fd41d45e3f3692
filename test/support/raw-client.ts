import { spawn } from "node:child_process";
import { BARE_ENV } from "./cli.ts";
import { BIN } from "./paths.ts";

/** A stdio client that frames by hand, so that a test sees the very bytes. */
export class RawClient {
  readonly child;
  readonly exited: Promise<{ code: number | null; signal: string | null }>;
  /** Every line received, without its newline. */
  readonly lines: Buffer[] = [];
  stderr = "";
  #unread: { text: string; message }[] = [];
  #waiting = new Set<() => void>();
  #closed = false;
  #nextId = 1000;

  /** Starts the built command. */
  static reprise(args: string[], env: Record<string, string> = {}) {
    return new RawClient([process.execPath, BIN, ...args], env);
  }

  constructor([command, ...args]: string[], env: Record<string, string> = {}) {
    this.child = spawn(command, args, { env: { ...BARE_ENV, ...env } });
    this.child.stdin.on("error", () => {});
    this.child.stderr.on("data", (chunk) => {
      this.stderr += chunk;
    });
    let held: Buffer[] = [];
    this.child.stdout.on("data", (chunk: Buffer) => {
      let rest = chunk;
      for (let end = rest.indexOf(10); end !== -1; end = rest.indexOf(10)) {
        this.#accept(Buffer.concat([...held, rest.subarray(0, end)]));
        held = [];
        rest = rest.subarray(end + 1);
      }
      held.push(rest);
      for (const wake of this.#waiting) wake();
    });
    this.exited = new Promise((resolve) => {
      this.child.on("close", (code, signal) => {
        this.#closed = true;
        for (const wake of this.#waiting) wake();
        resolve({ code, signal });
      });
    });
  }

  /** Sends text as it is, or an object as a JSON-RPC message. */
  send(message: string | object) {
    this.child.stdin.write(
      `${typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message })}\n`,
    );
  }

  /** Takes the first unread line that passes the test. */
  next(test: (message, text: string) => boolean = () => true) {
    return new Promise<{ text: string; message }>((resolve, reject) => {
      const look = () => {
        const index = this.#unread.findIndex(({ message, text }) => test(message, text));
        if (index === -1 && !this.#closed) return;
        this.#waiting.delete(look);
        if (index === -1) reject(new Error(`The server closed. Its stderr: ${this.stderr}`));
        else resolve(this.#unread.splice(index, 1)[0]);
      };
      this.#waiting.add(look);
      look();
    });
  }

  async answerTo(id) {
    return (await this.next((message) => message?.id === id && message.method === undefined)).message;
  }

  request(method: string, params?: object, id: unknown = this.#nextId++) {
    this.send({ id, method, params });
    return this.answerTo(id);
  }

  call(name: string, args: object = {}) {
    return this.request("tools/call", { name, arguments: args });
  }

  /** The first text block of a tool's result. */
  async text(name: string, args: object = {}) {
    return (await this.call(name, args)).result.content[0].text;
  }

  /** Shakes hands and lists the tools, as an agent does. */
  async open(capabilities = {}) {
    await this.request("initialize", {
      protocolVersion: "2025-11-25",
      capabilities,
      clientInfo: { name: "raw", version: "1" },
    });
    this.send({ method: "notifications/initialized" });
    await this.request("tools/list");
    return this;
  }

  close() {
    this.child.stdin.end();
    return this.exited;
  }

  #accept(line: Buffer) {
    this.lines.push(line);
    const text = line.toString();
    let message;
    try {
      message = JSON.parse(text);
    } catch {
      // Noise is there to be seen too.
    }
    this.#unread.push({ text, message });
  }
}
