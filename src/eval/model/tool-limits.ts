import { asObject } from "../../base/json/json.ts";
import type { ToolOnOffer } from "../harness/agent.ts";
import type { Api } from "./endpoint.ts";
import { offeredSchema } from "./tool-schema.ts";

const OPENAI_MAX_TOOLS = 128;
const ANTHROPIC_ARGUMENT = /^[\w.-]{1,64}$/;

/** What an API's maker refuses of these tools, though their schemas are adapted. Another host of that API may take them. */
export function limitsBrokenBy(tools: readonly ToolOnOffer[], api: Api): string[] {
  const cure = "with --pool, or with enabled_tools in the tasks";
  if ((api === "chat" || api === "responses") && tools.length > OPENAI_MAX_TOOLS)
    return [
      `The model will be offered ${tools.length} tools, and OpenAI takes ${OPENAI_MAX_TOOLS}. Narrow them ${cure}.`,
    ];
  if (api !== "anthropic") return [];
  return tools.flatMap(({ id, inputSchema }) => {
    const names = Object.keys(asObject(offeredSchema(inputSchema).schema.properties));
    const odd = names.find((name) => !ANTHROPIC_ARGUMENT.test(name));
    return odd === undefined ? [] : `Anthropic refuses the tool ${id} for its argument "${odd}". Leave it out ${cure}.`;
  });
}
