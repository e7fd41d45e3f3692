import { CassetteWriter } from "../../cassette/cassette-writer.ts";
import { type ConnectOptions, OpenTake } from "../../engine/open-take.ts";
import { hiddenNotice } from "../../mcp/secrets/notice.ts";
import { findSecrets, MIN_SECRET_LENGTH } from "../../mcp/secrets/secrets.ts";
import { warn } from "../terminal/terminal.ts";
import { loadSettings } from "./settings.ts";
import { beStdioServer, checkServerName, exitLike, leaveSoon } from "./stdio-server.ts";
import { openUpstream, type UpstreamOptions } from "./upstream.ts";

export interface RecordOptions extends Omit<UpstreamOptions, "server"> {
  cassette: string;
  server?: string;
  take?: string;
  world?: string;
  config?: string;
  readOnly?: boolean;
}

/** Relays this process's stdio to a live server and records it. Resolves to the server's exit code. */
export async function record(options: RecordOptions): Promise<number> {
  const settings = await loadSettings(options.config, options.rest);
  const described = options.rest.length > 0 || options.url !== undefined || options.urlEnv !== undefined;
  const [only, second] = described ? [] : Object.keys(settings.config?.servers ?? {});
  const server = checkServerName(options.server ?? ((!second && only) || "default"));
  const { tooShort } = findSecrets({
    env: process.env,
    configured: settings.config?.redact.env,
    keep: settings.config?.redact.keep,
  });
  if (tooShort.length > 0) {
    warn(
      `${tooShort.join(", ")}: under ${MIN_SECRET_LENGTH} characters, so not redacted. To redact one anyway, list it under redact.env in --config.`,
    );
  }
  const take = new OpenTake(settings.gate);
  try {
    const dial = await openUpstream(take, { ...options, server }, settings);
    const live = options.readOnly
      ? (await import("../../engine/proxy/read-only.ts")).readOnly(dial, server, settings.rules)
      : dial;
    const cassette = CassetteWriter.open(options.cassette, take.gate);
    const { plan, sandbox } = take;
    const changes =
      plan && sandbox && (await (await import("./record-changes.ts")).watchRecording(plan, sandbox, server));
    const meta = { rules: settings.written, local: plan?.local.length ? [...plan.local].sort() : undefined };
    const wanted = { origin: "record" as const, name: options.take, world: options.world ?? sandbox?.world, meta };
    take.backends.set(server, { dial: () => live });
    take.log = { cassette, take: () => cassette.joinTake(server, wanted) };
    const answeredIn = new Set<number>();
    const onAnswer: ConnectOptions["onAnswer"] = changes && ((request) => request.take && answeredIn.add(request.take));
    const ending = await beStdioServer(take.connect(server, { onAnswer }).dial);
    // After a cut, the changes belong to no one take.
    const [id, afterCut] = answeredIn;
    if (changes && id && !afterCut) cassette.addEvent({ id }, await changes());
    return exitLike(ending);
  } finally {
    const notice = hiddenNotice(take.gate);
    if (notice) warn(notice);
    take.log?.cassette.close();
    await take.close();
    leaveSoon();
  }
}
