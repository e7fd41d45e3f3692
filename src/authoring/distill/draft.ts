import type { MadeValues } from "./made.ts";
import type { Sources } from "./sources.ts";

/** What every part of the distiller needs to know of one take. */
export interface Draft {
  sources: Sources;
  made: MadeValues;
  /** Tells the user what could not be pinned down, and the cure. */
  warn(text: string): void;
}
