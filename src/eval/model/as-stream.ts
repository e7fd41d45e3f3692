import { asArray, asObject, tryParseJson } from "../../base/json/json.ts";

/** Some compatible endpoints ignore `stream` and answer whole. Such a reply becomes a stream of one chunk. */
export async function asStream(response: Response): Promise<Response> {
  if (!response.ok || !/^application\/json/i.test(response.headers.get("content-type") ?? "")) return response;
  const text = await response.text();
  const whole = tryParseJson(text);
  // Others do stream, under the wrong content type.
  if (whole === undefined) return new Response(text);
  const choices = asArray(asObject(whole).choices)
    .map(asObject)
    .map(({ message, finish_reason }) => {
      const tool_calls = asArray(asObject(message).tool_calls).map((call, index) => ({ ...asObject(call), index }));
      return { delta: { ...asObject(message), tool_calls }, finish_reason: finish_reason ?? "stop" };
    });
  const chunk = choices.length === 0 ? whole : { ...asObject(whole), choices };
  return new Response(`data: ${JSON.stringify(chunk)}\n\n`);
}
