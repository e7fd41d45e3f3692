/** Whether the live servers are still in a take's world. A new answer filed in the wrong one would be replayed as a lie. */

import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { isRecorded } from "../cassette/origin.ts";
import type { Take } from "../cassette/records.ts";
import { isCall } from "../mcp/wire/protocol.ts";
import type { Library } from "../replay/library.ts";
import type { Recording } from "../replay/recording.ts";
import { stateOf } from "../suite/sandbox/sandbox-plan.ts";
import { isReset, LiveServers, type Setting } from "./live-servers.ts";
import { Retake } from "./retake.ts";

/** How many of a take's last reads are asked again of a server that nothing resets. */
const WITNESSES = 10;

type Context = Setting & { cassette: CassetteReader; library: Library };

/** Undefined if they are; otherwise the reason to think not, as a clause. */
export async function doubtAbout(
  context: Context,
  take: Take,
  group: readonly string[],
  recordings: readonly Recording[],
): Promise<string | undefined> {
  const { plan, cassette } = context;
  const reset = group.every((server) => isReset(context, server));
  if (reset && plan) {
    // After `refresh --update`, the same command is known to start a server that may answer otherwise.
    const refreshed = cassette.findTakes({ origins: ["refresh"], limit: 1 }).length > 0;
    if (take.world === plan.world && !refreshed) return undefined;
    const state = stateOf(take.world);
    if (state && state !== stateOf(plan.world))
      return "the sandbox's files or hooks have changed since it was recorded";
  }
  const writer = reset ? undefined : laterWriter(context, take, group);
  if (writer) return `take "${writer.name}" has written to the same server since`;
  if (!reset && recordings.some(({ call, doubtful }) => doubtful && call.effect !== "read")) {
    return "one of its writes was never answered, and may or may not have been made";
  }

  const servers = new LiveServers(context);
  const retake = new Retake(context, servers, take, recordings);
  const calls = recordings.filter(({ call }) => isCall(call.ask.method));
  const witnesses = reset ? calls : lastOfEach(calls.filter((recording) => !retake.objectionTo(recording)));
  const outside = reset && !stateOf(take.world) ? "it was recorded outside the sandbox, in which " : "";
  let agreed = 0;
  try {
    for (const recording of witnesses) {
      const answer = await retake.ask(recording);
      const { server, tool, method } = recording.call.ask;
      if ("objection" in answer) {
        if (recording.wrote) return `its ${server}.${tool} cannot be repeated: ${answer.objection}`;
      } else if (retake.agrees(recording, answer)) agreed++;
      else return `${outside}${server}.${tool || method} no longer answers as it did`;
    }
  } finally {
    await servers.close();
  }
  if (agreed > 0 || !hasCalls(context, take, group)) return undefined;
  return "it has no read that could show the servers to be as it left them";
}

function lastOfEach(recordings: readonly Recording[]): Recording[] {
  const last = new Map(recordings.map((recording) => [recording.call.normalKey, recording]));
  return [...last.values()].sort((a, b) => a.id - b.id).slice(-WITNESSES);
}

function laterWriter({ cassette, library }: Context, take: Take, [server = ""]: readonly string[]): Take | undefined {
  const world = library.world(server, take);
  for (const other of cassette.takes()) {
    const isLater = other.id > take.id && isRecorded(other);
    if (isLater && world.timeline(other.id).at(0)) return other;
  }
  return undefined;
}

/** Whether the take's world holds any call to these servers, which a new answer could contradict. */
function hasCalls({ cassette, library }: Context, take: Take, group: readonly string[]): boolean {
  return cassette
    .findTakes({ world: take.world })
    .some(({ id }) => group.some((server) => [...library.lookup.firstCalls(server, id)].length > 0));
}
