import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { SANDBOX_ID, WORKDIR } from "../../mcp/wire/workdir.ts";

/** What tells one sandbox from another. */
export interface Place {
  workdir: string;
  /** Lower-case letters, digits and `_`, so that it can name a database or a container. */
  id: string;
}

const VARIABLE = /\$\{(workdir|sandbox_id|env:[^}]+)\}/g;

export function usesSandbox(text: string): boolean {
  return text.includes(WORKDIR) || text.includes(SANDBOX_ID);
}

/** Expands in one pass, so that nothing in a value is taken for a variable. `user` completes "... uses". */
export function expandVariables(text: string, user: string, place?: Place): string {
  return text.replace(VARIABLE, (written, name: string) => {
    const value = name === "workdir" ? place?.workdir : name === "sandbox_id" ? place?.id : process.env[name.slice(4)];
    if (value !== undefined) return value;
    const cause = name.startsWith("env:")
      ? `${name.slice(4)} is not set. Set it and try again`
      : "it has no sandbox here";
    throw new RepriseError("variable-unset", `${user} uses ${written}, but ${cause}.`, EXIT.setup);
  });
}

/** For a search for secrets, which must work where they are not set: an unset variable expands to nothing. */
export function expandSetVariables(text: string): string {
  return text.replace(/\$\{env:([^}]+)\}/g, (_, name: string) => process.env[name] ?? "");
}

export function mapValues(
  record: Record<string, string> = {},
  change: (text: string) => string,
): Record<string, string> {
  return Object.fromEntries(Object.entries(record).map(([name, text]) => [name, change(text)]));
}
