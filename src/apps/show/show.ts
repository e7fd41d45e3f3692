import { asString, isObject, type JsonObject } from "../../base/json/json.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import type { Take, TakeEvent } from "../../cassette/records.ts";
import { NO_RULES, type Rules } from "../../mcp/tools/rules.ts";
import type { CurePaths } from "../../replay/cure.ts";
import { endingLines, exchangeLines, takeHeading, toolLines } from "./readable.ts";
import { ToolClasses } from "./tool-classes.ts";

/** Takes for a person to read, then their tools' classes: under `paths.config`, or else the rules that they stored. */
export async function* readable(
  cassette: CassetteReader,
  takes: Iterable<Take>,
  paths: CurePaths,
): AsyncGenerator<string> {
  const tools = new ToolClasses();
  let stored: JsonObject | undefined;
  for (const take of takes) {
    const events: TakeEvent[] = [];
    if (isObject(take.meta.rules)) stored = take.meta.rules;
    yield takeHeading(take, cassette.status(take));
    for (const exchange of cassette.exchanges(take, events)) {
      tools.see(exchange);
      yield exchangeLines(exchange, pathsFor(take, paths)).join("\n");
    }
    yield [...endingLines(take, events), ""].join("\n");
  }
  yield* toolLines(tools.all(await rulesFrom(paths.config, stored)));
}

/** A log that `replay` wrote remembers the cassette as it was named then. */
export function pathsFor({ meta }: Take, paths: CurePaths): CurePaths {
  return { cassette: asString(meta.cassette), ...paths };
}

async function rulesFrom(config: string | undefined, stored: JsonObject | undefined): Promise<Rules> {
  if (config === undefined && !stored) return NO_RULES;
  const { loadConfig, rulesOf } = await import("../../suite/config/config.ts");
  return rulesOf(config === undefined ? stored : await loadConfig(config));
}
