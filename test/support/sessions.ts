import { join } from "node:path";
import { RAW_SERVER, scratch } from "./paths.ts";
import { RawClient } from "./raw-client.ts";

export function newCassette(name = "test.cassette") {
  return join(scratch(), name);
}

export function recordArgs(cassette: string, flags: string[] = [], serverFlags: string[] = []) {
  return ["record", cassette, ...flags, "--", process.execPath, RAW_SERVER, ...serverFlags];
}

/** An open client of the raw server, through the recorder. */
export function recorder(cassette: string, flags: string[] = [], env = {}, capabilities = {}) {
  return RawClient.reprise(recordArgs(cassette, flags), env).open(capabilities);
}

export function replayer(cassette: string, flags: string[] = [], env = {}, capabilities = {}) {
  return RawClient.reprise(["replay", cassette, ...flags], env).open(capabilities);
}

/** A new cassette of what `script` does to the raw server. */
export async function recorded(script: (client: RawClient) => Promise<unknown>, env = {}, capabilities = {}) {
  const cassette = newCassette();
  const client = await recorder(cassette, [], env, capabilities);
  await script(client);
  await client.close();
  return cassette;
}
