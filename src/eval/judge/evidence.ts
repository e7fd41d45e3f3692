/** What a judge is shown of an attempt. */

import type { JsonObject } from "../../base/json/json.ts";
import { changesIn } from "../../cassette/changes.ts";
import type { TakeLog } from "../../cassette/records.ts";
import { changeHeading, changeLines } from "../../scoring/changes-text.ts";
import { agentCalls, shortened, transcriptOf } from "../model/transcript.ts";

const MAX_ANSWER_CHARACTERS = 500_000;
const MAX_CHANGES = 100;
const MAX_DIFF_CHARACTERS = 4000;

export interface Evidence {
  request: string;
  calls: JsonObject[];
  final_state: JsonObject[];
  answer: string;
  /** Absent where the log holds none. */
  changes?: string[];
}

export function evidenceOf(request: string, log: TakeLog): Evidence {
  const changes = changesIn(log.events)?.changes;
  const diffs = changes
    ?.slice(0, MAX_CHANGES)
    .map((change) => shortened([changeHeading(change), ...changeLines(change)].join("\n"), MAX_DIFF_CHARACTERS));
  if (changes && changes.length > MAX_CHANGES) diffs?.push(`and ${changes.length - MAX_CHANGES} more changes`);
  return {
    request,
    calls: transcriptOf(agentCalls(log)),
    final_state: transcriptOf(log.exchanges.filter(({ probe, tool }) => probe && tool)),
    answer: shortened(log.take.answer?.trim() ?? "", MAX_ANSWER_CHARACTERS),
    ...(diffs && { changes: diffs }),
  };
}
