import { spawn } from "node:child_process";
import { BIN } from "./paths.ts";

/** What most agents give their servers. */
export const BARE_ENV = { PATH: process.env.PATH ?? "", HOME: process.env.HOME ?? "" };

export interface RunOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  cwd?: string;
}

/** Runs the built command to its end. */
export function reprise(args: string[], { input = "", env = {}, cwd }: RunOptions = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { env: { ...BARE_ENV, ...env }, cwd });
  const out: Buffer[] = [];
  const err: Buffer[] = [];
  child.stdout.on("data", (chunk) => out.push(chunk));
  child.stderr.on("data", (chunk) => err.push(chunk));
  child.stdin.on("error", () => {}).end(input);
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    child.on("close", (code) => {
      resolve({ code, stdout: Buffer.concat(out).toString(), stderr: Buffer.concat(err).toString() });
    });
  });
}

export function jsonLines(text: string) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The exchanges of a cassette or log, as `show --json` gives them. */
export async function shown(file: string, ...flags: string[]) {
  const { code, stdout, stderr } = await reprise(["show", file, "--json", ...flags]);
  if (code !== 0) throw new Error(stderr);
  return jsonLines(stdout);
}

export async function shownCalls(file: string, ...flags: string[]) {
  return (await shown(file, ...flags)).filter(({ method }) => method === "tools/call");
}
