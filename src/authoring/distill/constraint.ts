import type { Matcher } from "../../scoring/task/predicates.ts";
import type { Fact } from "./facts.ts";

/** One condition on one argument, and the fact that justifies it. */
export interface Constraint {
  argument: string;
  /** `target` says what the call is aimed at, `content` what it puts there. `kept` was already there, and `replaced` no longer is. */
  about: "target" | "content" | "kept" | "replaced" | "flag";
  matcher: Matcher;
  fact?: Fact;
}
