/** How each provider's API words a conversation, and what it refuses. */

export function textOf(content): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
}

export function demand(condition, complaint: string): void {
  if (!condition) throw new Error(complaint);
}

export function checkTools(tools: { name: string; schema }[]): string[] {
  for (const { name, schema } of tools) {
    demand(/^[\w-]{1,64}$/.test(name), `The tool name "${name}" is not allowed.`);
    demand(schema?.type === "object", `The schema of ${name} is not that of an object.`);
    const invalid = `Invalid schema for function '${name}':`;
    for (const keyword of ["oneOf", "anyOf", "allOf", "enum", "const", "not"])
      demand(!(keyword in schema), `${invalid} schema must not have '${keyword}' at the top level.`);
    JSON.stringify(schema, (_, inner) => {
      demand(
        ![inner?.type].flat().includes("array") || inner.items?.constructor === Object,
        `${invalid} array schema missing items.`,
      );
      return inner;
    });
  }
  const names = tools.map(({ name }) => name);
  demand(new Set(names).size === names.length, "Two tools have one name.");
  return names;
}

export function checkAnswered(calls: string[], answers: string[]): void {
  demand(String(calls.toSorted()) === String(answers.toSorted()), "Each tool call needs exactly one result.");
}

export function halves(text: string): string[] {
  const marks = [...text];
  return [marks.slice(0, marks.length / 2).join(""), marks.slice(marks.length / 2).join("")].filter(Boolean);
}

const openaiUsage = ({ input, output, cost, thinking = 0 }) => ({
  prompt_tokens: input,
  completion_tokens: output,
  total_tokens: input + output + thinking,
  cost,
});

export const openai = {
  keyOf: (headers) => headers.authorization?.replace(/^Bearer /, ""),

  read({ model, messages, tools = [] }) {
    demand(model && messages?.length > 0, "A request needs a model and messages.");
    demand(tools.length <= 128, "Invalid 'tools': array too long. Expected an array with maximum length 128.");
    const from = (...roles) => messages.filter(({ role }) => roles.includes(role));
    const texts = (...roles) => from(...roles).map(({ content }) => textOf(content));
    const calls = from("assistant").flatMap((message) => message.tool_calls ?? []);
    for (const call of calls) JSON.parse(call.function.arguments);
    checkAnswered(
      calls.map(({ id }) => id),
      from("tool").map((message) => message.tool_call_id),
    );
    return {
      system: texts("system", "developer").join("\n"),
      prompt: texts("user")[0] ?? "",
      last: texts("user").at(-1) ?? "",
      tools: checkTools(tools.map((tool) => ({ name: tool.function.name, schema: tool.function.parameters }))),
      results: texts("tool"),
      turn: from("assistant").length,
    };
  },

  whole({ id, model, text, calls, finish, usage }) {
    const called = calls.map(({ id, fields, ...named }) => ({ ...fields, id, type: "function", function: named }));
    const message = { role: "assistant", content: text ?? null, tool_calls: called.length > 0 ? called : undefined };
    const choices = [{ index: 0, message, finish_reason: finish }];
    return { id, object: "chat.completion", created: 0, model, choices, usage: openaiUsage(usage) };
  },

  stream({ id, model, text, calls, finish, usage, deltas }) {
    const chunk = (rest) => ({ id, object: "chat.completion.chunk", created: 0, model, ...rest });
    const delta = (delta, reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason: reason }] });
    const chunks = [
      delta({ role: "assistant", content: "" }),
      ...deltas.map((fields) => delta(fields)),
      ...halves(text ?? "").map((content) => delta({ content })),
      ...calls.flatMap(({ id, name, arguments: args, fields }, index) => [
        delta({ tool_calls: [{ ...fields, index, id, type: "function", function: { name, arguments: "" } }] }),
        ...halves(args).map((part) => delta({ tool_calls: [{ index, function: { arguments: part } }] })),
      ]),
      delta({}, finish),
      chunk({ choices: [], usage: openaiUsage(usage) }),
    ];
    return `${chunks.map((data) => `data: ${JSON.stringify(data)}\n\n`).join("")}data: [DONE]\n\n`;
  },
};

const STOP_REASONS = { stop: "end_turn", tool_calls: "tool_use", length: "max_tokens", content_filter: "refusal" };

export const anthropic = {
  keyOf: (headers) => headers["x-api-key"],

  read({ model, max_tokens, system, messages, tools = [] }) {
    demand(model && max_tokens > 0 && messages?.length > 0, "A request needs a model, max_tokens and messages.");
    for (const [index, tool] of tools.entries()) {
      const legal = Object.keys(tool.input_schema?.properties ?? {}).every((key) => /^[\w.-]{1,64}$/.test(key));
      demand(legal, `tools.${index}.custom.input_schema.properties: Property keys should match pattern.`);
    }
    const blocks = (type) => messages.flatMap(({ content }) => content).filter((block) => block.type === type);
    const said = messages.flatMap(({ role, content }) => (role === "user" && textOf(content)) || []);
    checkAnswered(
      blocks("tool_use").map(({ id }) => id),
      blocks("tool_result").map((block) => block.tool_use_id),
    );
    return {
      system: textOf(system),
      prompt: said[0] ?? "",
      last: said.at(-1) ?? "",
      tools: checkTools(tools.map((tool) => ({ name: tool.name, schema: tool.input_schema }))),
      results: blocks("tool_result").map(({ content }) => textOf(content)),
      turn: messages.filter(({ role }) => role === "assistant").length,
    };
  },

  whole({ id, model, text, calls, finish, usage }) {
    const content = [
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(({ id, name, arguments: args }) => ({ type: "tool_use", id, name, input: JSON.parse(args) })),
    ];
    const tokens = { input_tokens: usage.input, output_tokens: usage.output };
    const ending = { stop_reason: STOP_REASONS[finish], stop_sequence: null };
    return { id, type: "message", role: "assistant", model, content, ...ending, usage: tokens };
  },

  stream(turn) {
    const { content, stop_reason, usage, ...message } = anthropic.whole(turn);
    const events = [
      { type: "message_start", message: { ...message, content: [], usage: { ...usage, output_tokens: 0 } } },
      ...content.flatMap(({ text, input, ...block }, index) => [
        { type: "content_block_start", index, content_block: { ...block, ...(text ? { text: "" } : { input: {} }) } },
        ...halves(text ?? JSON.stringify(input)).map((part) => ({
          type: "content_block_delta",
          index,
          delta: text ? { type: "text_delta", text: part } : { type: "input_json_delta", partial_json: part },
        })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
      { type: "message_stop" },
    ];
    return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  },
};
