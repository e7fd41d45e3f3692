import { z } from "zod";
import type { TakeLog } from "../../cassette/records.ts";
import { ask } from "../../eval/model/ask.ts";
import type { Model } from "../../eval/model/model.ts";
import { agentCalls, shortened, transcriptOf } from "../../eval/model/transcript.ts";

export const VALIDATOR_PROMPT = `You decide whether a recorded run may become the reference solution of a request. Other \
agents will be scored against it, so a wrong run does more harm than a rejected one. If in doubt, reject.

"calls" is the proxy's log of what really happened; a call whose status is not "success" had no effect. "final_message" is \
only what the agent claims. "intended" is what the request's author expected, and may itself be mistaken.

Set "achieved" only if all of these hold:
- Successful calls made every change that was asked for, on the right target and with the right values.
- Every fact that was asked for is in the final message and follows from the results. Redo any arithmetic.
- Nothing else was changed.
- The request has one reasonable reading, and it could not have been answered without the tools.
Write your reason first, and name the calls by seq.`;

const schema = z.object({ reason: z.string(), achieved: z.boolean() });

export function validateTake(
  model: Model,
  request: string,
  intended: string,
  log: TakeLog,
): Promise<z.infer<typeof schema>> {
  const final_message = shortened(log.take.answer ?? "", 20_000);
  const data = { request, intended, calls: transcriptOf(agentCalls(log)), final_message };
  return ask(model, { instructions: VALIDATOR_PROMPT, data, schema });
}
