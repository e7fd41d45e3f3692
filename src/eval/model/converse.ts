import type { ModelMessage, ToolResultPart } from "ai";
import type { Usage } from "./ledger.ts";
import type { Model } from "./model.ts";
import type { ToolCall, TurnRequest } from "./stream-turn.ts";
import type { Toolbox } from "./toolbox.ts";

export interface Conversation {
  system: string;
  prompt: string;
  toolbox: Toolbox;
  maxTurns: number;
  signal?: AbortSignal;
  onSetback?: TurnRequest["onSetback"];
}

/** Filled in as the conversation goes, so that it holds what was spent even if that ends in an error. */
export interface Progress {
  turns: number;
  usage: Usage;
  /** The model's last message, once it has stopped calling tools. */
  answer?: string;
}

/** Lets a model call tools until it answers or its turns are used up. The calls of one turn run at once. */
export async function converse(
  model: Model,
  { system, prompt, toolbox, maxTurns, signal, onSetback }: Conversation,
  progress: Progress = { turns: 0, usage: { input: 0, output: 0 } },
): Promise<Progress> {
  const guides = toolbox.instructions.map(([server, text]) => `\n\nThe server "${server}" says of itself:\n${text}`);
  const messages: ModelMessage[] = [{ role: "user", content: prompt }];
  const request = {
    system: system + guides.join(""),
    messages,
    tools: toolbox.tools,
    signal,
    usage: progress.usage,
    onSetback,
  };
  while (progress.turns < maxTurns) {
    const turn = await model.turn(request);
    progress.turns++;
    if (turn.calls.length === 0) {
      progress.answer = turn.text;
      break;
    }
    const results = await unlessAborted(Promise.all(turn.calls.map((call) => resultOf(toolbox, call))), signal);
    messages.push(...turn.messages, { role: "tool", content: results });
  }
  return progress;
}

async function resultOf(toolbox: Toolbox, call: ToolCall): Promise<ToolResultPart> {
  const { text, failed } = await toolbox.call(call);
  // OpenAI's format has no mark for an error, so the text must say it.
  const value = failed && !/^\W*error/i.test(text) ? `Error: ${text}` : text || "(empty result)";
  const output = { type: failed ? "error-text" : "text", value } as const;
  return { type: "tool-result", toolCallId: call.id, toolName: call.name, output };
}

function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
