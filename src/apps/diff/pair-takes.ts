import { asString } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import type { Take } from "../../cassette/records.ts";
import { agentTakes } from "../../suite/tasks/check-log.ts";

/** A take that has no partner in the other file is paired with nothing. */
export type TakePair = [a: Take | undefined, b: Take | undefined];

/** The name of a task's reference take, by the task's id. Only a suite has them. */
export type References = (taskId: string) => string | undefined;

/** `names` holds one name for both files, or one for each. */
export function pairTakes(
  a: CassetteReader,
  b: CassetteReader,
  names: readonly string[] = [],
  references: readonly (References | undefined)[] = [],
): TakePair[] {
  const [first, second] = names;
  if (names.length > 2) throw new RepriseError("usage", "Give --take once, or once for each of the two files.");
  if (first !== undefined && second !== undefined) return [[a.take(first), b.take(second)]];
  const pairs = allPairs([...agentTakes(a)], [...agentTakes(b)], references);
  if (first === undefined) return pairs;
  const [left, right] = [a.findTake(first), b.findTake(first)];
  if (left && right) return [[left, right]];
  const named = pairs.filter((pair) => pair.some((take) => take?.name === first));
  return named.length > 0 ? named : [[left ?? a.take(first), b.take(first)]];
}

function allPairs(left: Take[], right: Take[], [ofLeft, ofRight]: readonly (References | undefined)[]): TakePair[] {
  if (left.length === 1 && right.length === 1) return [[left[0], right[0]]];
  const served =
    withSources(left, right, ofLeft) ?? withSources(right, left, ofRight)?.map(([a, b]): TakePair => [b, a]);
  return served ?? joined(left, right, attemptOf, attemptOf);
}

/** Each take of a log beside the recording that it was served from, or else beside its task's reference. */
function withSources(recorded: Take[], logged: Take[], references: References | undefined): TakePair[] | undefined {
  const sources = new Set(recorded.filter(({ origin }) => origin !== "replay").map(({ name }) => name));
  const sourceOf = ({ meta, taskId }: Take): string => {
    const from = asString(meta.from) ?? "";
    return sources.has(from) || taskId === undefined ? from : (references?.(taskId) ?? from);
  };
  if (!references && !logged.every((take) => take.origin === "replay")) return undefined;
  if (!logged.some((take) => sources.has(sourceOf(take)))) return undefined;
  // A cassette holds more than one log draws on, so the recordings that were not used are no difference.
  return joined(recorded, logged, ({ name }) => name, sourceOf).filter(([, take]) => take);
}

/** A run names the second try at an attempt differently from the first. */
function attemptOf({ name, taskId }: Take): string {
  return taskId === undefined ? name : name.replace(/(#\d+)\.\d+$/, "$1");
}

type Key = (take: Take) => string;

function joined(left: Take[], right: Take[], leftKey: Key, rightKey: Key): TakePair[] {
  const names = new Map(left.map((take) => [take.name, take]));
  const keys = new Map(left.map((take) => [leftKey(take), take]));
  const pairs = right.map((take): TakePair => {
    const namesake = leftKey === rightKey ? names.get(take.name) : undefined;
    return [namesake ?? keys.get(rightKey(take)), take];
  });
  const paired = new Set(pairs.map(([take]) => take));
  return [...pairs, ...left.filter((take) => !paired.has(take)).map((take): TakePair => [take, undefined])];
}
