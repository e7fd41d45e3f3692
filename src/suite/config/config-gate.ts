import { Gate } from "../../mcp/secrets/gate.ts";
import { type Findings, type Secret, type SecretRules, variableParts, weighParts } from "../../mcp/secrets/secrets.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { Config } from "./config.ts";
import { type Setting, settingsOf, taskSettings } from "./config-settings.ts";
import { secretPattern } from "./secret-pattern.ts";
import { expandSetVariables } from "./variables.ts";

function secretRulesOf({ redact }: Config): SecretRules {
  return { configured: redact.env, keep: redact.keep };
}

/** The secrets of this process's variables, of the config's servers and sandbox, and of `more`. */
export function secretsOf(config: Config, more: readonly Setting[] = []): Findings {
  const written = [...settingsOf(config), ...more].flatMap(({ parts }) => parts(expandSetVariables));
  return weighParts([...variableParts(process.env), ...written], secretRulesOf(config));
}

/** Those of a task's own sandbox and probes. */
export function secretsOfTask(config: Config, task: TaskSpec): Secret[] {
  const written = taskSettings(task).flatMap(({ parts }) => parts(expandSetVariables));
  return weighParts(written, secretRulesOf(config)).secrets;
}

/** Knows the secrets of every server in the config, since one server's answer may hold another's. */
export function gateFor(
  config: Config,
  { workdirs, more }: { workdirs?: readonly string[]; more?: readonly Setting[] } = {},
): Gate {
  const { patterns, keep } = config.redact;
  return new Gate({ ...secretsOf(config, more), keep, patterns: patterns.map(secretPattern), workdirs });
}
