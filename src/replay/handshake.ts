import { asObject, asString, type JsonObject } from "../base/json/json.ts";
import { compareRanks, isIdeal, type Rank } from "../base/rank.ts";
import { askOf } from "../mcp/wire/key.ts";
import {
  ERROR,
  LATEST_LEGACY_VERSION,
  LEGACY_VERSIONS,
  LISTS,
  META,
  MODERN_VERSION,
  metaOf,
} from "../mcp/wire/protocol.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import { type Client, declares, sameCapabilities } from "./client.ts";
import type { Recording, ServerMessage } from "./recording.ts";
import type { World } from "./world.ts";

const MAX_READ = 256;

/** What a server says of itself, in either era's handshake. */
interface Identity {
  capabilities: JsonObject;
  serverInfo: JsonObject[string];
  instructions: JsonObject[string];
}

/** A handshake always succeeds: from the recording, else from the other era's, else from what the cassette holds. */
export function handshake(world: World, { ask }: Call, client: Client): Choice {
  const { server, method, params } = ask;
  const opening = method === "initialize";
  const capabilities = opening ? asObject(params.capabilities) : client.capabilities;
  let best: { recording: Recording; rank: Rank; exact: boolean } | undefined;
  for (const recording of handshakes(world, server, method)) {
    const otherVersion = opening && recording.call.ask.params.protocolVersion !== params.protocolVersion;
    const otherClient = !sameCapabilities(world.capabilitiesOf(recording), capabilities);
    const native = world.isNative(recording.take);
    const rank = [!native, otherVersion, otherClient].map(Number);
    if (!best || compareRanks(rank, best.rank) < 0) best = { recording, rank, exact: native && !otherVersion };
    if (isIdeal(rank)) break;
  }
  if (!opening && needsLegacy(world, server, client)) {
    const text =
      "This server was recorded with features of the 2025 revisions that do not translate. Connect with initialize.";
    return { served: "equivalent", text, code: ERROR.unknownMethod, note: {} };
  }
  const asked = asString(params.protocolVersion) ?? "";
  if (best) {
    const { recording, exact } = best;
    if (opening && isTooNew(recording, asked)) {
      const result = { ...asObject(recording.body), protocolVersion: asked };
      return { served: "equivalent", recording, result, note: {} };
    }
    return { served: exact ? "exact" : "equivalent", recording, note: {} };
  }
  const { serverInfo, ...identity } = identityOf(world, server);
  const result = opening
    ? { protocolVersion: LEGACY_VERSIONS.includes(asked) ? asked : LATEST_LEGACY_VERSION, ...identity, serverInfo }
    : resultFor("modern", method, {
        supportedVersions: [MODERN_VERSION],
        ...identity,
        _meta: { [META.serverInfo]: serverInfo },
      });
  return { served: "equivalent", result, note: {} };
}

/** A client hangs up on a revision later than its own, which the server agreed on with a newer client. */
function isTooNew({ call, body }: Recording, asked: string): boolean {
  const agreed = asString(asObject(body).protocolVersion) ?? "";
  return LEGACY_VERSIONS.includes(asked) && asked < agreed && asked !== call.ask.params.protocolVersion;
}

function* handshakes(world: World, server: string, method: string): Generator<Recording> {
  let budget = MAX_READ;
  const candidates = world.withKey(askOf(server, method, {}).key);
  // A `server/discover` that belongs to no take is stored under id 0. Of those, the newest is tried first.
  for (const recording of world.recordings(
    candidates.map((found) => (found.take ? found : { ...found, ids: found.ids.toReversed() })),
  )) {
    if (budget-- === 0) return;
    if (!recording.failed) yield recording;
  }
}

export function identityOf(world: World, server: string): Identity {
  const [recording] = [...handshakes(world, server, "initialize"), ...handshakes(world, server, "server/discover")];
  const result = asObject(recording?.body);
  const used = (method: string): boolean => world.lookup.inLane(server, method).size > 0;
  const capabilities = recording
    ? asObject(result.capabilities)
    : {
        tools: {},
        ...(used("prompts/list") && { prompts: {} }),
        ...((used("resources/list") || used("resources/read")) && { resources: {} }),
      };
  const [list] = recording ? [] : world.recordings([...LISTS.keys()].flatMap((method) => world.lane(server, method)));
  const serverInfo = result.serverInfo ??
    metaOf(recording?.body ?? list?.body)[META.serverInfo] ?? { name: server, version: "0" };
  return { capabilities, serverInfo, instructions: result.instructions };
}

/**
 * A client that speaks both eras is steered to the legacy one if the take used that era alone, with its server requests,
 * tasks or subscriptions. That holds beside a recorded `server/discover` too: the client may have given up waiting for it.
 */
function needsLegacy(world: World, server: string, client: Client): boolean {
  const take = world.from?.id ?? 0;
  const idsOf = (method: string): readonly number[] => world.lookup.inLane(server, method).get(take) ?? [];
  const eraBound = ["tasks/get", "tasks/result", "resources/subscribe"].flatMap((method) => idsOf(method).slice(0, 1));
  const firstCalls = [...world.lookup.firstCalls(server, take)].map(({ id }) => id);
  const sample = [...eraBound, ...firstCalls, ...idsOf("tools/list").slice(-MAX_READ)];
  const recordings = sample.flatMap((id) => world.recording(id) ?? []);
  if (recordings.some(({ era }) => era === "modern")) return false;
  // A client that cannot answer a question loses nothing in either era, and may speak only the modern one.
  const asks = ({ message: { kind, method } }: ServerMessage): boolean =>
    kind === "request" && method !== "ping" && declares(client, method);
  return eraBound.length > 0 || recordings.some(({ before }) => before.some(asks));
}
