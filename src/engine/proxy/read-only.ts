import type { JsonObject } from "../../base/json/json.ts";
import { classify } from "../../mcp/tools/effect.ts";
import { type Rules, ruleFor } from "../../mcp/tools/rules.ts";
import type { Dial } from "../../mcp/transport/link.ts";
import { type Guard, guarded, type Intervention } from "./guard.ts";
import { ToolWatch } from "./tool-watch.ts";

/** A server that gets only reads. Writes, and tools whose class is unknown, are refused as a `fault`. */
export function readOnly(server: Dial, name: string, rules: Rules): Dial {
  return (listener) => {
    const watch = new ToolWatch();
    const link = guarded(watch.over(server), readOnlyGuard(name, rules, watch))(listener);
    return {
      ...link,
      send(frame) {
        watch.noticeClient(frame);
        link.send(frame);
      },
    };
  };
}

function readOnlyGuard(server: string, rules: Rules, watch: ToolWatch): Guard {
  return (tool, args) => {
    const rule = ruleFor(rules, server, tool);
    const judge = (definition: JsonObject | undefined): Intervention | undefined => {
      const { effect } = classify(tool, definition, rule, args);
      if (effect === "read") return undefined;
      const cause = effect === "write" ? "changes things" : "is not known to be a read";
      return { refuse: `This server is open for reading only, and ${tool} ${cause}. The call was not made.` };
    };
    const definition = rule.effect ? undefined : watch.definition(tool);
    return definition instanceof Promise ? definition.then(judge) : judge(definition);
  };
}
