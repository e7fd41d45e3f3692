import type { ListedTool } from "../../eval/model/transcript.ts";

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
