import { asObject, type JsonObject, stringifyJson } from "../base/json/json.ts";
import type { TakeLog } from "../cassette/records.ts";

/** A take in the shape of MCPMark's `messages.json`, as far as a proxy sees it: the prompt, the calls and the answer. */
export function agentMessages(prompt: string, { take, exchanges }: TakeLog): JsonObject[] {
  const calls = exchanges.flatMap(({ seq, tool, probe, arguments: args, result, error }): JsonObject[] => {
    if (tool === undefined || probe) return [];
    const call_id = `call_${seq}`;
    const text = result === undefined ? `Error: ${asObject(error).message ?? "no answer"}` : stringifyJson(result);
    return [
      { type: "function_call", call_id, name: tool, arguments: stringifyJson(args) },
      { type: "function_call_output", call_id, output: stringifyJson({ type: "text", text }) },
    ];
  });
  const content = [{ type: "output_text", text: take.answer ?? "" }];
  return [
    { role: "user", content: prompt },
    ...calls,
    { type: "message", role: "assistant", status: "completed", content },
  ];
}
