import { asArray, asString } from "../../base/json/json.ts";
import { shortcomings, wrongWriteText } from "../../scoring/check/verdict-text.ts";
import type { Attempt } from "../run/run-format.ts";
import { count } from "./figures.ts";

const MAX_CAUSES = 3;

/** What kept an attempt from passing: the checker's first reasons, and how the agent ended if it was cut short. */
export function reasonOf(attempt: Attempt): string | undefined {
  const { verdict, error } = attempt;
  const wrongWrite = verdict === "inconclusive" ? wrongWriteText(attempt, attempt.gaps[0]) : undefined;
  const reason = wrongWrite ?? asString(attempt.reason);
  if (verdict === "pass") return undefined;
  if (verdict === "error") return error ?? reason;
  // The verdict's own reason may be that of one of its parts.
  const rows = shortcomings(attempt).filter(([, , why]) => !why || !reason?.includes(why));
  // An unknown is no cause of a failure.
  const causes = verdict === "fail" || wrongWrite ? rows.filter(([state]) => state !== "unknown") : reason ? [] : rows;
  const said = causes.slice(0, MAX_CAUSES).map(([state, name, why]) => `${state} "${name}"${why ? `: ${why}` : "."}`);
  if (causes.length > MAX_CAUSES) said.push(`And ${count(causes.length - MAX_CAUSES)} more.`);
  const sentences = [reason ?? "", ...said.map((text) => text.charAt(0).toUpperCase() + text.slice(1))];
  // A reason may give only the number of stray changes.
  const unnamed = (attempt.extras ?? [])
    .flatMap(({ targets }) => asArray(targets).map(String))
    .filter((target) => !sentences.some((text) => text.includes(target)));
  const more = unnamed.length > MAX_CAUSES ? " and more" : "";
  if (unnamed.length > 0) sentences.push(`See ${unnamed.slice(0, MAX_CAUSES).join(", ")}${more}.`);
  return [...sentences, error && `(${error})`].filter(Boolean).join(" ") || undefined;
}
