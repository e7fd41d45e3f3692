/** Reasons to doubt a recorded answer even under the same successful writes. */

import { asObject } from "../base/json/json.ts";
import { hasStoringVerb } from "../mcp/tools/subject.ts";
import { violationsOf } from "../mcp/tools/violations.ts";
import type { Reason } from "../mcp/wire/outcome.ts";
import type { Call } from "./call.ts";
import type { Client } from "./client.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { failureMattered, followsSameReads, keepsSamePlace, type Variation } from "./variation.ts";
import type { World } from "./world.ts";
import { aimOf, type Written } from "./written.ts";

/** Of the writes that may end with their connection, the latest decide what mode it is in. */
const MAX_MODES = 16;

/** The doubts about what `widen` and `extend` do not repeat, so that asking the live server again would not settle them. */
export const UNREPEATED: ReadonlySet<Reason> = new Set(["after-failure", "after-reads", "session"]);

export function doubtsAbout(history: History, recording: Recording, client: Client, variation?: Variation): Reason[] {
  const reasons: Reason[] = [];
  if (!followsSameFailures(history, recording)) reasons.push("after-failure");
  if (
    variation &&
    !(followsSameReads(history, recording, variation) && keepsSamePlace(history, recording, variation, client))
  )
    reasons.push("after-reads");
  if (!isInSameSession(history, recording, client, variation?.isPerConnection)) reasons.push("session");
  if (isOutdated(history.world, recording)) reasons.push("schema");
  return reasons;
}

/** A failed write counts once its tool has been seen to change something by failing. */
function followsSameFailures({ world, failures }: History, { take, id }: Recording): boolean {
  const recorded = world.timeline(take).failuresBefore(id);
  if (recorded.length + failures.length === 0) return true;
  const [before, now] = [recorded, failures].map((calls: readonly Call[]) =>
    calls.filter((call) => failureMattered(world, call)).map(({ normalKey }) => normalKey),
  );
  return String(before) === String(now);
}

/** A write that may only set a mode must be on the asking connection now if and only if it was then. */
function isInSameSession({ world, written }: History, recording: Recording, client: Client, always = false): boolean {
  // The modern revision has no sessions, and forbids a server to keep state by connection.
  if (written.length === 0 || recording.era === "modern") return true;
  const timeline = world.timeline(recording.take);
  const count = timeline.countBefore(recording.id, Number.POSITIVE_INFINITY) ?? 0;
  const isMode = ({ call }: Written): boolean =>
    call.ask.server === recording.call.ask.server && (always || maySetMode(call, recording.call));
  const now = written.slice(-MAX_MODES).filter(isMode);
  const before = now.length === 0 ? [] : timeline.slice(Math.max(0, count - MAX_MODES), count).filter(isMode);
  // `widen` carries a write over only once it has seen a new connection answer as the old one did.
  if (before.some(({ id }) => world.recording(id)?.carried)) return true;
  const leftBehind = (modes: readonly Written[], own: unknown, isProbe = false): number =>
    isProbe ? 0 : modes.filter(({ connection }) => connection !== own).length;
  return (
    leftBehind(now, client.connection, client.isProbe) ===
    leftBehind(before, recording.connection, before.length > 0 && world.isProbe(recording))
  );
}

/** An id and a value may be stored, or be a mode with its option. So they are trusted only for a call about that id. */
function maySetMode(write: Call, later: Call): boolean {
  if (!write.isLasting) return true;
  if (hasStoringVerb(write.ask.tool) || !write.subjects.some(({ by }) => by === "id")) return false;
  return !aimOf(
    write,
    later.namings.map(({ value }) => value),
  );
}

/** Whether `refresh` has since seen a schema under which a call that succeeded is no longer valid. */
export function isOutdated(world: World, recording: Recording): boolean {
  const { call, take, carried } = recording;
  const latest = call.ask.tool ? world.refreshedCatalog(call.ask.server)?.find(call.ask.tool) : undefined;
  if (!latest || recording.failed || (latest.list.take <= take && !carried)) return false;
  const known = carried || latest.definition === call.definition ? [] : violationsOf(call.arguments, call.schema);
  const today = violationsOf(call.arguments, asObject(latest.definition.inputSchema));
  return today.some(({ path, kind }) => !known.some((old) => old.path === path && old.kind === kind));
}
