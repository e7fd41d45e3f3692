import { asArray, asObject, asString, type JsonObject } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { classify, type ToolClass } from "../../mcp/tools/effect.ts";
import { type Rules, ruleFor } from "../../mcp/tools/rules.ts";
import { isRejected } from "../../mcp/wire/served.ts";

export interface ClassedTool extends ToolClass {
  server: string;
  tool: string;
  /** Whether it reads depends on its arguments. */
  conditional: boolean;
}

/** Gathers the tools that exchanges list or call. */
export class ToolClasses {
  readonly #byServer = new Map<string, Map<string, JsonObject | undefined>>();

  see({ server, method, tool, result, served }: Exchange): void {
    const tools = this.#byServer.get(server) ?? new Map<string, JsonObject | undefined>();
    this.#byServer.set(server, tools);
    if (tool !== undefined && !isRejected(served) && !tools.has(tool)) tools.set(tool, undefined);
    if (method !== "tools/list") return;
    for (const definition of asArray(asObject(result).tools).map(asObject))
      tools.set(asString(definition.name) ?? "", definition);
  }

  all(rules: Rules): ClassedTool[] {
    return [...this.#byServer].flatMap(([server, tools]) =>
      [...tools].map(([tool, definition]) => {
        const rule = ruleFor(rules, server, tool);
        return { server, tool, conditional: typeof rule.effect === "function", ...classify(tool, definition, rule) };
      }),
    );
  }
}
