/** Acknowledges a write that was never recorded, where nothing says that the server would refuse it. */

import { asObject, type Json, type JsonObject, leavesOf, stringifyJson } from "../base/json/json.ts";
import { splitPath } from "../mcp/tools/arguments.ts";
import { isIdName } from "../mcp/tools/made-values.ts";
import { hasWord } from "../mcp/tools/meaning.ts";
import { fitsSchema } from "../mcp/tools/schema.ts";
import { type Naming, nounsOf } from "../mcp/tools/subject.ts";
import { CODE_NAME, DRY_RUN_NAME, plainName, RUNNING_WORDS, SELECTORS, SQL } from "../mcp/tools/vocabulary.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import { acknowledgement } from "./acknowledgement.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import type { History } from "./history.ts";
import { conform } from "./shaping/conform.ts";
import { freshId } from "./shaping/fresh-id.ts";
import { successesOf } from "./successes.ts";
import { ThingState } from "./thing-state.ts";
import { namesNew } from "./written.ts";

/** More things than this in one write are not looked for. */
const MAX_THINGS = 64;

/** The acknowledgement, or why there is none, to complete "It was not assumed: ...". */
export function assume(history: History, call: Call, client: Client): Choice | string {
  const objection = objectionTo(history, call);
  if (objection) return objection;
  const result = fitted(acknowledgement(history, call), call) ?? fitted(plainSuccess(history, call), call);
  if (!result) return "no success of this tool was recorded, and no plain one fits its outputSchema";
  const detail = "This write was not recorded. It is assumed to succeed, though the real server might refuse it.";
  return {
    served: "assumed",
    result: resultFor(client.era, call.ask.method, result),
    note: { wrote: true, reasons: ["unrecorded"], detail },
  };
}

/** A result whose structured content a client will accept, if it can be made so. */
export function fitted(result: JsonObject | undefined, { definition }: Call): JsonObject | undefined {
  if (!result || !definition?.outputSchema) return result;
  const schema = asObject(definition.outputSchema);
  const structuredContent = conform(result.structuredContent, schema, () => undefined);
  return fitsSchema(structuredContent, schema) ? { ...result, structuredContent } : undefined;
}

function objectionTo(history: History, call: Call): string | undefined {
  const { ask, definition, schema, arguments: args, namings } = call;
  if (call.effect !== "write") return "its tool is not known to be a write";
  if (!definition) return "the tool's schema was not recorded";
  if (ask.params.inputResponses ?? ask.params.task) return "it takes more than one round";
  if (!fitsSchema(ask.params.arguments ?? {}, schema)) return "it does not fit the tool's schema";
  const leaves = [...leavesOf(args)].map(([leaf, name]) => [leaf, plainName(name)] as const);
  if (leaves.some(([leaf, name]) => leaf === true && DRY_RUN_NAME.test(name))) return "it is a dry run";
  const runs = leaves.some(([leaf, name]) => {
    if (typeof leaf !== "string" || !/[\s(]/.test(leaf)) return false;
    return hasWord(ask.tool, RUNNING_WORDS) || CODE_NAME.test(name) || (SELECTORS.has(name) && SQL.test(leaf));
  });
  if (runs) return "only the server can say what its SQL or code does";
  if (
    successesOf(history.world, call).some(({ before }) =>
      before.some(({ message }) => message.method === "elicitation/create"),
    )
  ) {
    return "the tool asks its user first";
  }
  if (namings.length > MAX_THINGS) return `it names more than ${MAX_THINGS} things`;
  const absent = namings.find((naming) => !isThere(history, call, naming));
  return absent && `nothing shows that its ${absent.name}, ${JSON.stringify(absent.raw)}, exists`;
}

function isThere(history: History, call: Call, naming: Naming): boolean {
  const { server, tool } = call.ask;
  const { value, by, noun, name } = naming;
  if (by === "path" && /(?:^|\/)\.\.(?:\/|$)/.test(value)) return false;
  if (namesNew(call, naming)) {
    if (by !== "path") return true;
    // A new file needs its folder. A new folder brings its own, inside one that is there.
    const makesFolders = /dir|folder/i.test(tool);
    for (let [folder] = splitPath(value); folder !== "/"; [folder] = splitPath(folder)) {
      if (folder === "." || new ThingState(history, server, { by, value: folder }).exists) return true;
      if (!makesFolders) break;
    }
    return false;
  }
  // A `phone_number` or a `first_name` is a value, unless the server has tools for such things.
  const nouns = history.world
    .catalog(server)
    .all()
    .flatMap(({ definition }) => nounsOf(String(definition.name)));
  const refers =
    by === "path" ||
    /ids?$/i.test(name) ||
    (call.subjects.includes(naming) && naming.own) ||
    (nouns.includes(noun) && !naming.own);
  return !refers || value === "." || new ThingState(history, server, naming).exists;
}

function plainSuccess({ writes }: History, { ask, arguments: args, definition }: Call): JsonObject {
  if (!definition?.outputSchema) return { content: [{ type: "text", text: "Done." }] };
  const turn = 1 + writes.filter((write) => write.ask.tool === ask.tool).length;
  const fill = (name: string, type: string): Json | undefined => {
    if (args[name] !== undefined) return args[name];
    if (isIdName(name)) return type === "string" ? freshId("a0000000", turn) : 900_000 + turn;
    if (type === "boolean") return !/err|fail/i.test(name);
    return type === "string" && /^(?:content|message|result|text)$/.test(name) ? "Done." : undefined;
  };
  const structuredContent = conform(undefined, asObject(definition.outputSchema), fill);
  return { content: [{ type: "text", text: stringifyJson(structuredContent) }], structuredContent };
}
