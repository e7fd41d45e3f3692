import type { Made } from "../mcp/tools/binding.ts";
import { MadeValueFinder } from "../mcp/tools/made-values.ts";
import type { Recording } from "../replay/recording.ts";

export type Answered = Pick<Recording, "call" | "body" | "wrote">;

/** What each of a take's calls made. They must be given in order, the reads too. */
export function madeInTake<Item extends Answered>(calls: readonly Item[]): Map<Item, Made[]> {
  const finder = new MadeValueFinder();
  return new Map(
    calls.map((item) => {
      const { call, body, wrote } = item;
      return [
        item,
        finder.next({
          tool: call.ask.tool,
          arguments: call.arguments,
          result: body,
          wrote,
          volatile: call.rule.volatile,
        }),
      ];
    }),
  );
}
