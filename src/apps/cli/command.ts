import type { Argv } from "yargs";

/** What each file in `commands/` exports as its default. */
export interface Command<Options = unknown> {
  options(yargs: Argv): Argv<Options>;
  /** Resolves to the exit code; nothing means 0. `rest` is what followed `--`. */
  run(options: Options & { rest: string[] }): Promise<number | undefined> | number | undefined;
}

export function defineCommand<Options>(command: Command<Options>): Command<Options> {
  return command;
}
