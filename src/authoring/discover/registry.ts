/** The MCP Registry's list of servers. See docs/reference/api/openapi.yaml in modelcontextprotocol/registry. */

import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { tryParseJson } from "../../base/json/json.ts";
import { EXIT, messageOf, RepriseError } from "../../base/reprise-error.ts";
import { outboundFetch } from "../../mcp/http/outbound.ts";
import { list, optional } from "../../scoring/task/fields.ts";

export const PUBLIC_REGISTRY = "https://registry.modelcontextprotocol.io";

const MAX_TRIES = 4;
const OFFICIAL = "io.modelcontextprotocol.registry/official";

const word = optional(z.string());
const flag = optional(z.boolean());
const plainInput = z.object({ value: word, default: word, isRequired: flag, isSecret: flag });
const variables = optional(z.record(z.string(), plainInput));
const input = plainInput.extend({ type: word, name: word, valueHint: word, variables });

const packageSchema = z.object({
  registryType: z.string(),
  registryBaseUrl: word,
  identifier: z.string(),
  version: word,
  transport: z.object({ type: z.string() }),
  packageArguments: list(input),
  environmentVariables: list(input),
});

const remoteSchema = z.object({ type: z.string(), url: z.string(), headers: list(input), variables });

const serverSchema = z.object({
  name: z.string(),
  title: word,
  description: word,
  version: z.string(),
  packages: list(packageSchema),
  remotes: list(remoteSchema),
});

const itemSchema = z.object({
  server: serverSchema,
  _meta: optional(z.object({ [OFFICIAL]: optional(z.object({ status: word, isLatest: flag })) })),
});

const pageSchema = z.object({
  servers: z.array(z.unknown()).nullable(),
  metadata: optional(z.object({ nextCursor: word })),
});

export type Listing = z.infer<typeof serverSchema>;
export type Package = z.infer<typeof packageSchema>;
export type Remote = z.infer<typeof remoteSchema>;
export type Input = z.infer<typeof input>;

/** The latest version of each active server, a page at a time. `deleted` marks spam and malware. */
export async function* listings(registry: string, onUnreadable: () => void): AsyncGenerator<Listing> {
  if (!URL.canParse(registry) || !/^https?:/i.test(registry))
    throw new RepriseError("usage", `--registry needs an http or https URL, and "${registry}" is none.`);
  const url = new URL(registry);
  const [, base, version = "/v0.1"] = /^(.*?)(?:(\/v0(?:\.1)?)(?:\/servers)?)?\/*$/.exec(url.pathname) ?? [];
  url.pathname = `${base}${version}/servers`;
  url.search = "limit=100&version=latest";
  for (const cursors = new Set<string>(); ; ) {
    const page = await readPage(url);
    for (const item of page.servers ?? []) {
      const { data } = itemSchema.safeParse(item);
      const { status = "active", isLatest = true } = data?._meta?.[OFFICIAL] ?? {};
      if (!data) onUnreadable();
      else if (status === "active" && isLatest) yield data.server;
    }
    const cursor = page.metadata?.nextCursor;
    if (!cursor) return;
    if (cursors.has(cursor)) throw failed(url, "gave the same page twice");
    cursors.add(cursor);
    url.searchParams.set("cursor", cursor);
  }
}

async function readPage(url: URL): Promise<z.infer<typeof pageSchema>> {
  for (let tries = 1; ; tries++) {
    const outcome = await outboundFetch(url, {
      headers: { accept: "application/json" },
      signal: AbortSignal.timeout(60_000),
    })
      .then(async (response) => ({ response, text: await response.text() }))
      .catch((error: Error) => messageOf(error.cause ?? error));
    const response = typeof outcome === "string" ? undefined : outcome.response;
    if (typeof outcome !== "string" && outcome.response.ok) {
      const { data } = pageSchema.safeParse(tryParseJson(outcome.text));
      if (!data) throw failed(url, "did not answer with a list of servers");
      return data;
    }
    const passing = !response || response.status === 429 || response.status >= 500;
    if (!passing || tries === MAX_TRIES)
      throw failed(url, response ? `answered HTTP ${response.status}` : `could not be reached (${outcome})`);
    const asked = Number(response?.headers.get("retry-after") ?? Number.NaN);
    await sleep(asked >= 0 ? Math.min(asked, 60) * 1000 : 250 * 2 ** tries);
  }
}

function failed(url: URL, cause: string): RepriseError {
  const message = `The registry at ${url.origin}${url.pathname} ${cause}. Try again later, or check --registry.`;
  return new RepriseError("registry-failed", message, EXIT.setup);
}
