import type { JsonObject } from "../base/json/json.ts";
import type { CassetteReader } from "../cassette/cassette-reader.ts";
import type { Take } from "../cassette/records.ts";
import { isDiallable } from "../engine/dial-server.ts";
import type { LogTarget } from "../engine/open-take.ts";
import { isServerTrouble } from "../mcp/client/caller.ts";
import type { Library } from "../replay/library.ts";
import type { Recording } from "../replay/recording.ts";
import { type Drift, driftOf, toolsDrift, unsentDrift } from "./drift.ts";
import { isReset, LiveServers, objectionIn, type Setting } from "./live-servers.ts";
import { carryWrite, recordingsOf } from "./recorded-take.ts";
import { Retake } from "./retake.ts";

export interface Comparison extends Drift {
  take: string;
  server: string;
  method: string;
  tool: string | undefined;
  arguments: JsonObject;
  /** The server did not start, or stopped answering. */
  failure?: "start" | "answer";
}

interface Subject {
  cassette: CassetteReader;
  library: Library;
  setting: Setting;
  take: Take;
  /** Where to keep today's answers, if anywhere. */
  log?: LogTarget;
}

/** Compares each request of a take, in order, in one fresh sandbox. A server that fails does not stop the others. */
export async function* compareTake({ cassette, library, setting, take, log }: Subject): AsyncGenerator<Comparison> {
  const recordings = recordingsOf(cassette, library, take);
  const servers = new LiveServers(setting, log);
  const retake = new Retake({ ...setting, library }, servers, take, recordings);
  const started = new Set<string>();
  const failed = new Set<string>();
  const listed = new Set<string>();

  const compare = async (recording: Recording): Promise<Drift> => {
    const { server, method } = recording.call.ask;
    if (failed.has(server)) return { status: "skipped", reason: "the server had failed" };
    const unreachable = !isDiallable(setting.config, server) && objectionIn(setting, recording.call);
    if (unreachable) return { status: "skipped", reason: unreachable };
    const tools = await servers.tools(server);
    started.add(server);
    if (method === "tools/list") return toolsDrift(firstListOf(recordings, server), tools);
    const answer = await retake.ask(recording);
    return "body" in answer
      ? driftOf(recording, answer, retake, tools)
      : unsentDrift(recording, answer.objection, tools);
  };

  try {
    for (const recording of recordings) {
      const { server, method, tool } = recording.call.ask;
      if (method === "tools/list" && (recording.failed || listed.has(server))) continue;
      if (method === "tools/list") listed.add(server);
      const about = { take: take.name, server, method, tool: tool || undefined, arguments: recording.call.arguments };
      const drift = await compare(recording).catch((error: unknown): Drift & Pick<Comparison, "failure"> => {
        if (!isServerTrouble(error)) throw error;
        failed.add(server);
        return {
          status: "broken",
          reason: error.message,
          breaking: true,
          failure: started.has(server) ? "answer" : "start",
        };
      });
      const mayHaveWritten = recording.wrote || (recording.doubtful && recording.call.effect !== "read");
      const stillShows = drift.status === "skipped" && mayHaveWritten && !isReset(setting, server);
      if (log && stillShows) carryWrite(cassette, recording, log.cassette, log.take());
      yield { ...about, ...drift };
    }
  } finally {
    await servers.close();
  }
}

/** The pages of the first list of tools that a take got from a server. */
function firstListOf(recordings: readonly Recording[], server: string): Recording[] {
  const pages = recordings.filter(
    ({ call, failed }) => call.ask.server === server && call.ask.method === "tools/list" && !failed,
  );
  const again = pages.findIndex(({ call }, index) => index > 0 && call.ask.params.cursor === undefined);
  return again === -1 ? pages : pages.slice(0, again);
}
