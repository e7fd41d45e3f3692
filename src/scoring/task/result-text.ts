import { asArray, asObject, asString, isObject, type Json, stringifyJson } from "../../base/json/json.ts";

/** All that an answer tells the agent: its text, its embedded and linked resources, and its structured content. */
export function resultText(result: Json | undefined): string {
  const { content, contents, messages, structuredContent } = asObject(result);
  if (!Array.isArray(content ?? contents ?? messages) && structuredContent === undefined)
    return stringifyJson(result, 1);
  const only = Array.isArray(content) && content.length === 1 ? asString(asObject(content[0]).text) : undefined;
  if (only !== undefined && (contents ?? messages ?? structuredContent) === undefined) return only;
  const blocks = [
    ...asArray(content),
    ...asArray(contents),
    ...asArray(messages).map((item) => asObject(item).content),
  ];
  const texts = blocks.flatMap((item) => {
    const block = asObject(item);
    if (typeof block.text === "string") return block.text;
    const { uri, name, description, text } = isObject(block.resource) ? block.resource : block;
    return [uri, name, description, text].flatMap((field) => asString(field) ?? []);
  });
  const fields = isObject(structuredContent) ? Object.values(structuredContent) : [structuredContent];
  const repeats = fields.every((field) => field === undefined || field === null || field === texts[0]);
  // Indented, so that `[1,200]` cannot read as one number.
  return (repeats ? texts : [...texts, stringifyJson(structuredContent, 1)]).join("\n");
}
