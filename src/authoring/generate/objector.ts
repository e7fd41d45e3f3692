import { asObject, mapStrings } from "../../base/json/json.ts";
import type { Objector } from "../../eval/model/toolbox.ts";
import { objectionTo } from "../../live/permission.ts";
import { Gate } from "../../mcp/secrets/gate.ts";
import { groupOf, ruleFor } from "../../mcp/tools/rules.ts";
import { askOf } from "../../mcp/wire/key.ts";
import { Call } from "../../replay/call.ts";
import { type Config, rulesOf } from "../../suite/config/config.ts";
import { planSandbox } from "../../suite/sandbox/sandbox-plan.ts";

/** Holds a model's calls to the rules for all that Reprise sends unasked: outside a sandbox, only declared reads. */
export function objectorFor(
  config: Config,
  { workdir, readOnly }: { workdir?: string; readOnly?: boolean } = {},
): Objector {
  const rules = rulesOf(config);
  const resets = planSandbox(config)?.servers ?? [];
  const gate = new Gate({ workdirs: workdir === undefined ? [] : [workdir] });
  return ({ server, tool, definition }, args) => {
    const rule = ruleFor(rules, server, tool);
    // Some of its calls are reads, and only the arguments tell which.
    if (args === undefined && typeof rule.effect === "function") return undefined;
    // The rules know the sandbox's folder by its placeholder; any other absolute path is outside it.
    const masked = mapStrings(args ?? {}, (text) => (workdir && text.includes(workdir) ? gate.passText(text) : text));
    const call = new Call(askOf(server, "tools/call", { name: tool, arguments: asObject(masked) }), definition, rule);
    if (readOnly && call.effect !== "read") return "nothing may be changed here";
    const reset = groupOf(rules, server).every((member) => resets.includes(member));
    return objectionTo(call, { reset, sandboxed: workdir !== undefined });
  };
}
