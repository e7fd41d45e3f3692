import { createReadStream } from "node:fs";
import { fileError } from "../../base/files/file-error.ts";
import { EXIT, messageOf, RepriseError } from "../../base/reprise-error.ts";
import { outboundFetch } from "../../mcp/http/outbound.ts";

const MAX_REDIRECTS = 10;

function isUrl(location: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(location);
}

/** A location as messages give it: a URL's query and password may be credentials. */
export function shownLocation(location: string): string {
  return isUrl(location) ? location.replace(/\/\/[^/]*@/, "//").replace(/[?#].*/s, "") : location;
}

/** The bytes of a pack in a file or at an https URL. */
export async function* packBytes(location: string): AsyncGenerator<Buffer> {
  const name = shownLocation(location);
  try {
    if (!isUrl(location)) yield* createReadStream(location);
    else for await (const chunk of await download(location, name)) yield Buffer.from(chunk);
  } catch (error) {
    if (error instanceof RepriseError) throw error;
    if (!isUrl(location)) throw fileError("read", location, error);
    const cause = messageOf((error instanceof Error && error.cause) || error).replaceAll(location, name);
    throw new RepriseError("download-failed", `Cannot download ${name}: ${cause}.`, EXIT.setup);
  }
}

async function download(location: string, name: string): Promise<AsyncIterable<Uint8Array>> {
  if (!URL.canParse(location)) throw new RepriseError("pack-url", `${name} is not a valid URL.`);
  for (let url = new URL(location), hops = 0; ; hops++) {
    if (url.protocol !== "https:") {
      const found = hops === 0 ? "is not an https URL" : "redirects to a URL that is not https";
      throw new RepriseError("pack-url", `${name} ${found}. Give an https URL, or download the file yourself.`);
    }
    const response = await outboundFetch(url, { redirect: "manual" });
    if (response.ok && response.body) return response.body;
    await response.body?.cancel();
    const next = response.status >= 300 && response.status < 400 && response.headers.get("location");
    if (!next) throw new Error(`the server answered ${response.status} ${response.statusText}`);
    if (hops === MAX_REDIRECTS) throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
    url = new URL(next, url);
  }
}
