/** The APIs whose replies carry signed reasoning, and which refuse a conversation that comes back without it. */
import { checkAnswered, checkTools, demand, halves, textOf } from "./scripted-dialects.ts";

const events = (list) => list.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

const INCOMPLETE = { length: "max_output_tokens", content_filter: "content_filter" };

/** OpenAI's Responses API. */
export const responses = {
  keyOf: (headers) => headers.authorization?.replace(/^Bearer /, ""),

  read({ model, input, tools = [], store, include = [] }) {
    demand(model && input?.length > 0, "A request needs a model and input.");
    const of = (type) => input.filter((item) => item.type === type);
    const texts = (...roles) => input.filter(({ role }) => roles.includes(role)).map(({ content }) => textOf(content));
    demand(store !== false || of("item_reference").length === 0, "Items are not persisted when `store` is false.");
    checkAnswered(...["function_call", "function_call_output"].map((type) => of(type).map(({ call_id }) => call_id)));
    const replies = new Set(of("function_call").map(({ call_id }) => call_id.split("_")[1]));
    for (const number of include.includes("reasoning.encrypted_content") ? replies : []) {
      const sealed = of("reasoning").some((item) => item.encrypted_content === `sealed scripted-${number}`);
      demand(sealed, "A function_call was provided without its required 'reasoning' item.");
    }
    return {
      system: texts("system", "developer").join("\n"),
      prompt: texts("user")[0] ?? "",
      last: texts("user").at(-1) ?? "",
      tools: checkTools(tools.map(({ name, parameters }) => ({ name, schema: parameters }))),
      results: of("function_call_output").map(({ output }) => textOf(output)),
      turn: replies.size || texts("assistant").length,
    };
  },

  stream({ id, model, text, calls, finish, usage }) {
    const items = [
      { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: `sealed ${id}` },
      ...(text ? [{ type: "message", id: `msg_${id}` }] : []),
      ...calls.map(({ id, name, arguments: args }) => {
        return { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: args, status: "completed" };
      }),
    ];
    const piecesOf = (item, output_index) =>
      halves(item.type === "message" ? text : (item.arguments ?? "")).map((delta) => ({
        type: item.type === "message" ? "response.output_text.delta" : "response.function_call_arguments.delta",
        item_id: item.id,
        output_index,
        delta,
      }));
    const reason = INCOMPLETE[finish];
    const counted = { input_tokens: usage.input, output_tokens: usage.output + (usage.thinking ?? 0) };
    return events([
      { type: "response.created", response: { id, created_at: 0, model } },
      ...items.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item: { ...item, arguments: item.call_id && "" } },
        ...piecesOf(item, output_index),
        { type: "response.output_item.done", output_index, item },
      ]),
      {
        type: reason ? "response.incomplete" : "response.completed",
        response: { incomplete_details: reason && { reason }, usage: counted },
      },
    ]);
  },
};

const FINISH_REASONS = { stop: "STOP", tool_calls: "STOP", length: "MAX_TOKENS", content_filter: "SAFETY" };

/** Gemini's own API. It signs the first call of each reply. */
export const gemini = {
  keyOf: (headers) => headers["x-goog-api-key"],

  read({ systemInstruction, contents, tools = [] }) {
    demand(contents?.length > 0, "A request needs contents.");
    const from = (role) => contents.filter((content) => content.role === role);
    const parts = (field) => contents.flatMap(({ parts }) => parts).flatMap((part) => part[field] ?? []);
    for (const call of from("model").flatMap(({ parts }) => parts.find((part) => part.functionCall) ?? []))
      demand(/^signed /.test(call.thoughtSignature), "Function call is missing a thought_signature.");
    checkAnswered(...["functionCall", "functionResponse"].map((field) => parts(field).map(({ name }) => name)));
    const declared = tools.flatMap(({ functionDeclarations }) => functionDeclarations);
    for (const { name } of declared) demand(/^[A-Za-z_]/.test(name), "Invalid function name.");
    const said = from("user").flatMap(({ parts }) => textOf(parts) || []);
    return {
      system: textOf(systemInstruction?.parts),
      prompt: said[0] ?? "",
      last: said.at(-1) ?? "",
      tools: checkTools(declared.map(({ name, parameters = { type: "object" } }) => ({ name, schema: parameters }))),
      results: parts("functionResponse").map(({ response }) => response.content),
      turn: from("model").length,
    };
  },

  stream({ id, text, calls, finish, usage }) {
    const chunk = (parts, finishReason?) => ({ candidates: [{ content: { role: "model", parts }, finishReason }] });
    const called = calls.map(({ name, arguments: args }, index) => ({
      functionCall: { name, args: JSON.parse(args) },
      thoughtSignature: index === 0 ? `signed ${id}` : undefined,
    }));
    const { input, output, thinking } = usage;
    const usageMetadata = { promptTokenCount: input, candidatesTokenCount: output, thoughtsTokenCount: thinking };
    return events([
      ...halves(text ?? "").map((part) => chunk([{ text: part }])),
      { ...chunk(called, FINISH_REASONS[finish]), usageMetadata },
    ]);
  },
};
