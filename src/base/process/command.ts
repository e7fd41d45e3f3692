import { codeOf, EXIT, messageOf, RepriseError } from "../reprise-error.ts";

export interface Command {
  command: string;
  args: readonly string[];
  /** The whole environment. The default is this process's. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

export function cannotStart(command: string, error: unknown): RepriseError {
  const causes: Record<string, string> = {
    ENOENT: "it, or the folder to run it in, was not found. Check the spelling, or give its full path",
    EACCES: "it is not executable. Check its permissions",
  };
  const cause = causes[codeOf(error)] ?? messageOf(error);
  return new RepriseError("cannot-start", `Cannot start "${command}": ${cause}.`, EXIT.setup);
}
