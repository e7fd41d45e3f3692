import { onTestFinished } from "vitest";
import { openModel } from "../../../src/eval/model/model.ts";
import { type Script, scriptedModel } from "../../support/scripted-model.ts";

/** A scripted endpoint that ends with the test, with a model, options and flags that all point at it. */
export async function endpoint(script: Script, { id = "scripted", ...more } = {}) {
  const server = await scriptedModel(script);
  onTestFinished(() => void server.close());
  const options = { baseUrl: server.url, env: server.env, ...more };
  return { ...server, options, model: openModel(id, options), flags: ["--base-url", server.url] };
}

/** Gives each reply once, in order, and then the last for ever. */
export function inOrder(...replies) {
  return () => (replies.length > 1 ? replies.shift() : replies[0]);
}
