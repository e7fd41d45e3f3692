/** reprise.yaml speaks of secrets without holding them, in `redact.patterns` and in `${env:NAME}`. Those must stay. */
import { isScalar, isSeq, parseDocument } from "yaml";
import { outside, type Rewrite } from "../../mcp/secrets/encodings.ts";
import type { Config } from "../../suite/config/config.ts";
import { secretPattern } from "../../suite/config/secret-pattern.ts";
import { rewriteFileText } from "./text-file.ts";

export const CONFIG_FILE = "reprise.yaml";
const VARIABLE = /(\$\{env:\w+\})/;
/** A match without one of these is a value that the rule spells out, and so a secret after all. */
const REGEX_SYNTAX = /[*+?{[\\]/;

export function rewriteConfigText(config: Config, text: string, rewrite: Rewrite): string {
  const outsideVariables: Rewrite = (value) => outside(VARIABLE, value, rewrite);
  return aroundOwnPatterns(config, text, (rest) => rewriteFileText(CONFIG_FILE, rest, outsideVariables));
}

/** A rule such as `token=\S+` matches its own text, and replacing that would end the rule. So it is blanked meanwhile. */
function aroundOwnPatterns({ redact }: Config, text: string, rewrite: Rewrite): string {
  const patterns = redact.patterns.map(secretPattern).map((pattern) => new RegExp(pattern, `${pattern.flags}g`));
  const kept = rangesOfPatterns(text).map(([start, end], index) => {
    const written = text.slice(start, end);
    const views = [written, redact.patterns[index] ?? ""];
    const matches = views.flatMap((view) => patterns.flatMap((pattern) => view.match(pattern) ?? []));
    return matches.length > 0 && matches.every((match) => REGEX_SYNTAX.test(match)) ? written : undefined;
  });
  const blanks = kept.map((written) => written && '""');
  return withPatterns(rewrite(withPatterns(text, blanks)), kept);
}

/** Undefined leaves the pattern at that index as it is. */
function withPatterns(text: string, written: readonly (string | undefined)[]): string {
  return rangesOfPatterns(text).reduceRight(
    (result, [start, end], index) =>
      result.slice(0, start) + (written[index] ?? text.slice(start, end)) + result.slice(end),
    text,
  );
}

function rangesOfPatterns(text: string): [start: number, end: number][] {
  const written = parseDocument(text).getIn(["redact", "patterns"], true);
  return (isSeq(written) ? written.items : [written]).map((item) => {
    const [start = 0, end = 0] = (isScalar(item) && item.range) || [];
    return [start, start + text.slice(start, end).trimEnd().length];
  });
}
