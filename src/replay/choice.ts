import type { Json } from "../base/json/json.ts";
import type { Note } from "../mcp/wire/outcome.ts";
import type { Served } from "../mcp/wire/served.ts";
import type { Recording } from "./recording.ts";

/** How to answer a request. With neither `recording` nor `result`, it is an error that says `text`. */
export interface Choice {
  served: Served;
  note: Note;
  recording?: Recording;
  /** Stands in for the recording's result, if there is one. */
  result?: Json;
  /** What the agent is told. It holds nothing that was recorded. */
  text?: string;
  /** The code of that error, where it is a JSON-RPC error. */
  code?: number;
}
