import { decodeText } from "../../base/document/text.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { REPLAY_WORKDIR, WORKDIR } from "../../mcp/wire/workdir.ts";

/** A prompt or a final message, with the sandbox's folder named as the cassette names it. */
export function asStored(text: string, cassette: CassetteReader): string {
  return cassette.sandboxed ? text.replace(new RegExp(`(?<![\\w/.])${REPLAY_WORKDIR}\\b`, "g"), () => WORKDIR) : text;
}

export function readAnswer(path: string, cassette: CassetteReader): string {
  return asStored(decodeText(path, readBytes(path)), cassette);
}
