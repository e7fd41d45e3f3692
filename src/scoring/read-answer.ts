import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { decodeText } from "../document/text.ts";
import { readBytes } from "../files/read-bytes.ts";
import { REPLAY_WORKDIR, WORKDIR } from "../wire/workdir.ts";

/** A final message from a file, as the cassette would have stored it. */
export function readAnswer(path: string, cassette: CassetteReader): string {
  const text = decodeText(path, readBytes(path));
  return cassette.sandboxed ? text.replace(new RegExp(`(?<![\\w/.])${REPLAY_WORKDIR}\\b`, "g"), () => WORKDIR) : text;
}
