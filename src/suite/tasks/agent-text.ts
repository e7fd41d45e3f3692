import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { decodeText } from "../document/text.ts";
import { readBytes } from "../files/read-bytes.ts";
import { REPLAY_WORKDIR, WORKDIR } from "../wire/workdir.ts";

/** A prompt or a final message, with the sandbox's folder named as the cassette names it. */
export function asStored(text: string, cassette: CassetteReader): string {
  return cassette.sandboxed ? text.replace(new RegExp(`(?<![\\w/.])${REPLAY_WORKDIR}\\b`, "g"), () => WORKDIR) : text;
}

export function readAnswer(path: string, cassette: CassetteReader): string {
  return asStored(decodeText(path, readBytes(path)), cassette);
}
