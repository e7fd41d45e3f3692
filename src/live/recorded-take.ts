import type { JsonObject } from "../base/json/json.ts";
import { RepriseError } from "../base/reprise-error.ts";
import type { CassetteReader } from "../cassette/cassette-reader.ts";
import type { CassetteWriter } from "../cassette/cassette-writer.ts";
import { copyRows } from "../cassette/copy.ts";
import type { Take } from "../cassette/records.ts";
import { isDiallable } from "../engine/dial-server.ts";
import { isCall, LISTS } from "../mcp/wire/protocol.ts";
import { isMiss, isWithheld } from "../mcp/wire/served.ts";
import type { Library } from "../replay/library.ts";
import type { Recording } from "../replay/recording.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import type { Config, SandboxSpec } from "../suite/config/config.ts";

/** A take's calls and lists that reached a server, in order of arrival. */
export function recordingsOf(
  cassette: CassetteReader,
  library: Library,
  take: Take,
  servers?: readonly string[],
): Recording[] {
  return [...cassette.exchanges(take)].flatMap(({ id, server, method, served }) => {
    if (!(isCall(method) || LISTS.has(method)) || (servers && !servers.includes(server))) return [];
    if (isWithheld(served) || isMiss(served)) return [];
    return library.world(server, take).recording(id) ?? [];
  });
}

/** What the take's client declared to a server. */
export function capabilitiesIn(library: Library, take: Take | undefined, server: string): JsonObject {
  const world = library.world(server, take);
  const lanes = ["initialize", "tools/list"].flatMap((method) => world.lane(server, method));
  const [recording] = world.recordings(lanes.filter((lane) => lane.take === take?.id));
  return recording ? world.capabilitiesOf(recording) : {};
}

/** The sandbox of the task that a take was recorded for. */
export function taskSandbox(tasks: readonly TaskSpec[], take: Take): SandboxSpec | undefined {
  return tasks.find((task) => task.reference_take === take.name || task.task_id === take.taskId)?.sandbox;
}

/** Copies a write that cannot be made again into a take, whose later reads were answered after it. */
export function carryWrite(from: CassetteReader, { id }: Recording, to: CassetteWriter, take: Take): void {
  const request = from.row(id);
  if (request)
    copyRows(from, [{ ...request, note: { ...request.note, carried: true } }, ...from.parts(request)], to, take);
}

export function requireLiveServer(cassette: CassetteReader, config: Config): void {
  const recorded = cassette.servers();
  if (recorded.length === 0)
    throw new RepriseError("cassette-empty", `${cassette.path} holds no recording. Record into it first.`);
  if (recorded.some((server) => isDiallable(config, server))) return;
  const message = `${config.path} gives no command or url for any server of ${cassette.path}. Add one under servers, named ${recorded.join(" or ")}.`;
  throw new RepriseError("server-missing", message);
}
