import { asString, isObject, type JsonObject, tryParseJson } from "../../base/json/json.ts";
import { codeOf, messageOf } from "../../base/reprise-error.ts";
import { Caller } from "../../mcp/client/caller.ts";
import type { StageTake } from "../../stage/stage.ts";
import type { OfferedTool, ToolCall } from "./stream-turn.ts";
import { offeredSchema } from "./tool-schema.ts";
import { answerText, hasFailed, type ListedTool, shortened } from "./transcript.ts";

/** The longest name that every provider accepts. */
const MAX_NAME_LENGTH = 64;
const MAX_RESULT_CHARACTERS = 100_000;

export type ServerTool = OfferedTool & ListedTool;

export interface ToolReply {
  text: string;
  failed: boolean;
}

/** Why a call must not be made. Without `args`, why no call of the tool may be, which keeps it from the model. */
export type Objector = (tool: ListedTool, args?: JsonObject) => string | undefined;

/** A take's servers as one list of functions for a model: an ordinary MCP client of each. */
export class Toolbox {
  readonly tools: ServerTool[] = [];
  readonly #callers = new Map<string, Caller>();
  readonly #objector: Objector | undefined;

  private constructor(objector: Objector | undefined) {
    this.#objector = objector;
  }

  static async open(take: Pick<StageTake, "servers" | "dial">, objector?: Objector): Promise<Toolbox> {
    const toolbox = new Toolbox(objector);
    const lists = await Promise.allSettled(
      take.servers.map(async (server) => {
        const caller = await Caller.connect(take.dial(server));
        toolbox.#callers.set(server, caller);
        return { server, definitions: await caller.list("tools/list") };
      }),
    );
    for (const list of lists) {
      if (list.status === "rejected") {
        await toolbox.close();
        throw list.reason;
      }
      for (const definition of list.value.definitions) toolbox.#add(list.value.server, definition);
    }
    return toolbox;
  }

  /** What each server said about its own use, in the handshake. */
  get instructions(): [server: string, text: string][] {
    return [...this.#callers.keys()].sort().flatMap((server) => {
      const text = asString(this.#callers.get(server)?.server.instructions);
      return text ? [[server, text]] : [];
    });
  }

  /** The model's own mistakes come back as errors for it to read. Rejects only if a server is gone. */
  async call({ name, arguments: written }: Pick<ToolCall, "name" | "arguments">): Promise<ToolReply> {
    const found = this.tools.find((tool) => tool.name === name);
    const caller = found && this.#callers.get(found.server);
    if (!found || !caller) return { text: `There is no tool named ${JSON.stringify(name)}.`, failed: true };
    const args = written.trim() === "" ? {} : tryParseJson(written);
    if (!isObject(args)) {
      const text = `The call was not made, because its arguments are not a JSON object: ${shortened(written, 500)}`;
      return { text, failed: true };
    }
    const objection = this.#objector?.(found, args);
    if (objection !== undefined) return { text: `The call was not made: ${objection}.`, failed: true };
    try {
      const reply = await caller.callTool(found.tool, args);
      return { text: shortened(answerText(reply), MAX_RESULT_CHARACTERS), failed: hasFailed(reply) };
    } catch (error) {
      if (codeOf(error) === "server-timeout") return { text: messageOf(error), failed: true };
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#callers.values()].map((caller) => caller.close()));
  }

  #add(server: string, definition: JsonObject): void {
    const tool = asString(definition.name);
    if (tool === undefined) return;
    // Gemini also refuses a name that starts with a digit or a dash.
    const stem = `${server}__${tool}`.replace(/[^\w-]/g, "_").replace(/^(?=[\d-])/, "_");
    let name = stem.slice(0, MAX_NAME_LENGTH);
    for (let number = 2; this.tools.some((other) => other.name === name); number++)
      name = `${stem.slice(0, MAX_NAME_LENGTH - `_${number}`.length)}_${number}`;
    const { schema, rules } = offeredSchema(definition.inputSchema);
    const sentences = [asString(definition.description), rules && `Its arguments must also fit this schema: ${rules}`];
    const description = sentences.filter(Boolean).join("\n\n") || undefined;
    const offered = { name, description, schema, server, tool, definition };
    if (this.#objector?.(offered) === undefined) this.tools.push(offered);
  }
}
