import { z } from "zod";
import { filledText, jsonObject, optional, text } from "./fields.ts";

const stateSource = z
  .strictObject({
    server_id: optional(filledText),
    tool_name: optional(filledText),
    arguments: optional(jsonObject),
    command: optional(z.array(text).min(1)).describe("Run without a shell; it prints JSON or JSON Lines"),
    postgres: optional(filledText).describe("The URL of a database"),
  })
  .refine(({ server_id, tool_name, arguments: args, command, postgres }) => {
    const given = [server_id ?? tool_name ?? args, command, postgres].filter((field) => field !== undefined);
    return given.length === 1 && (command ?? postgres ?? (server_id && tool_name)) !== undefined;
  }, "needs exactly one of: server_id with tool_name, command, or postgres.");

const sourceName = z.string().regex(/^[\p{L}\p{N}_-]+$/u, "A source's name may hold only letters, digits, _ and -.");

export const sandboxSchema = z.strictObject({
  copy: optional(filledText).describe("A folder of the suite that ${workdir} starts as"),
  setup: optional(z.array(text)),
  teardown: optional(z.array(text)),
  servers: optional(z.array(filledText)),
  local: optional(z.array(filledText)).describe("The servers that run for real in every mode"),
  ignore: optional(z.array(filledText)).describe("Files, targets and fields whose changes do not count"),
  state: optional(z.record(sourceName, stateSource)).describe("What to look at besides ${workdir}, by name"),
});

export type SandboxSpec = z.output<typeof sandboxSchema>;
export type StateSource = z.output<typeof stateSource>;
