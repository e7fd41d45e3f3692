import { asObject, asString, isObject, type Json, leavesOf, tryParseJson } from "../../base/json/json.ts";
import type { TakeLog } from "../../cassette/records.ts";
import { agentCalls, answerText, type ListedTool, listedTools } from "../../eval/model/transcript.ts";
import { classify } from "../../mcp/tools/effect.ts";
import { ruleFor } from "../../mcp/tools/rules.ts";
import { READ_VERBS, WRITE_VERBS, wordsOf } from "../../mcp/tools/vocabulary.ts";
import { type Config, rulesOf } from "../../suite/config/config.ts";
import { objectorFor } from "./objector.ts";

export interface KnownTool extends ListedTool {
  /** Its name and description. */
  text: string;
  tags: readonly string[];
  writes: boolean;
  destructive: boolean;
  /** The nouns of its arguments, and those of its name and results. */
  takes: ReadonlySet<string>;
  gives: ReadonlySet<string>;
}

/** The tools that an explorer may call, with what the survey showed of their results. */
export function knownTools(survey: TakeLog, config: Config): KnownTool[] {
  const [rules, objector, calls] = [rulesOf(config), objectorFor(config), agentCalls(survey)];
  const know = (listed: ListedTool): KnownTool => {
    const { server, tool, definition } = listed;
    const writes = classify(tool, definition, ruleFor(rules, server, tool), {}).effect !== "read";
    const results = calls.filter((call) => call.server === server && call.tool === tool);
    const fields = results.flatMap((call) => Array.from(leavesOf(tryParseJson(answerText(call))), ([, key]) => key));
    const harmful = asObject(definition.annotations).destructiveHint ?? /delete|remove|drop|reset|clear/i.test(tool);
    return {
      ...listed,
      text: `${wordsOf(tool).join(" ")} ${asString(definition.description) ?? ""}`,
      tags: config.servers[server]?.tags ?? [],
      writes,
      destructive: writes && harmful === true,
      takes: nounsOf(fieldsOf(definition.inputSchema)),
      gives: nounsOf([tool, ...fieldsOf(definition.outputSchema), ...fields]),
    };
  };
  return listedTools([survey])
    .filter((listed) => objector(listed) === undefined)
    .sort((a, b) => (`${a.server}.${a.tool}` < `${b.server}.${b.tool}` ? -1 : 1))
    .map(know);
}

function fieldsOf(schema: Json | undefined): string[] {
  if (!isObject(schema)) return [];
  const own = Object.entries(asObject(schema.properties)).flatMap(([name, inner]) => [name, ...fieldsOf(inner)]);
  return [...own, ...fieldsOf(schema.items)];
}

function nounsOf(names: readonly string[]): Set<string> {
  const words = [...new Set(names)].flatMap(wordsOf).filter((word) => !READ_VERBS.has(word) && !WRITE_VERBS.has(word));
  return new Set(words.map((word) => word.replace(/ies$/, "y").replace(/s$/, "")));
}
