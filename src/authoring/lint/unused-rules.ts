import { didYouMean } from "../../base/document/likely.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import type { Inventory } from "./inventory.ts";

/** A misspelt tool would leave the real one without its rule, and so perhaps a write classed as a read. */
export function unusedRules(rules: Rules, inventory: Inventory): string[] {
  return [...rules.tools.keys()].flatMap((key) => {
    const [server = "", ...rest] = key.split(".");
    const [tools, tool] = [inventory.schemas.get(server), rest.join(".")];
    if (!tools || tools.has(tool) || !inventory.callsTo(server, tool).next().done) return [];
    return `The rule for ${key} is unused: "${server}" lists no such tool.${didYouMean(tool, tools.keys())}`;
  });
}
