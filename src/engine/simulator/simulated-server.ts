import { z } from "zod";
import { parseOne } from "../../base/document/document.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { asObject, asString, type JsonObject } from "../../base/json/json.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { VERSION } from "../../base/version.ts";
import { type Dial, envelopeOf } from "../../mcp/transport/link.ts";
import { batchBytes, errorBytes, type Message, paramsOf, resultBytes } from "../../mcp/wire/message.ts";
import { ERROR, LATEST_LEGACY_VERSION, LEGACY_VERSIONS, toolError } from "../../mcp/wire/protocol.ts";
import { jsonObject } from "../../scoring/task/fields.ts";
import { DEFAULT_NOW, Simulation } from "./simulation.ts";
import { readCode, readState, type SimulatorPaths } from "./simulator-files.ts";

const objectSchema = jsonObject.refine(({ type }) => type === "object", 'needs "type": "object", as MCP demands');

/** Clients refuse a whole list for one such fault, and the agent would be left with no tools. */
const toolSchema = z.looseObject({
  name: z.string().min(1),
  description: z.string().optional(),
  inputSchema: objectSchema,
  outputSchema: objectSchema.optional(),
  annotations: z.looseObject({ readOnlyHint: z.boolean().optional() }).optional(),
});

const toolsSchema = z.looseObject({ tools: z.array(toolSchema).min(1) });

/**
 * A simulator as an MCP server of its own, for an account that has no real one. With `stateFile`, the state is kept
 * there between calls and processes; without it, each connection starts from the context tree.
 */
export function simulatedServer(name: string, paths: SimulatorPaths, stateFile?: string): Dial {
  const program = { code: readCode(paths), state: readState(paths.state) ?? {}, now: DEFAULT_NOW };
  const { tools } = parseOne(paths.tools, readBytes(paths.tools), toolsSchema);
  return (listener) => {
    let simulation = new Simulation(program);
    let queue: Promise<unknown> = Promise.resolve();
    let closed = false;

    const call = async (params: JsonObject): Promise<JsonObject> => {
      const tool = asString(params.name) ?? "";
      if (!tools.some((listed) => listed.name === tool)) return toolError(`Unknown tool: ${tool}`);
      const stored = stateFile === undefined ? undefined : readState(stateFile);
      if (stored !== undefined) simulation = new Simulation({ ...program, state: stored });
      const simulated = await simulation.call(tool, asObject(params.arguments));
      if ("fault" in simulated) return toolError(`The simulator gave no answer: ${simulated.fault}.`);
      if (stateFile !== undefined && simulated.next.state !== simulation.state)
        writeAtomically(stateFile, simulated.next.state);
      simulation = simulated.next;
      return simulated.result;
    };

    const answer = async (request: Message): Promise<Buffer> => {
      const { id, method } = request;
      const params = paramsOf(request);
      if (method === "ping") return resultBytes(id, {});
      if (method === "tools/list") return resultBytes(id, { tools: tools as JsonObject[] });
      if (method === "tools/call") return resultBytes(id, await call(params));
      if (method !== "initialize") return errorBytes(id, ERROR.unknownMethod, "Method not found");
      const protocolVersion = LEGACY_VERSIONS.find((one) => one === params.protocolVersion) ?? LATEST_LEGACY_VERSION;
      const serverInfo = { name: `simulated-${name}`, version: VERSION };
      return resultBytes(id, { protocolVersion, capabilities: { tools: {} }, serverInfo });
    };

    const close = (): void => {
      if (!closed) queueMicrotask(() => listener.closed({ cause: "was closed", asked: true, code: 0 }));
      closed = true;
    };

    return {
      send(frame) {
        const { messages, batch } = envelopeOf(frame);
        queue = queue.then(async () => {
          const answers: Buffer[] = [];
          for (const request of messages.filter(({ kind }) => kind === "request"))
            answers.push(
              await answer(request).catch((error) => errorBytes(request.id, ERROR.upstream, messageOf(error))),
            );
          const bytes = batch && answers.length > 0 ? batchBytes(answers) : answers[0];
          if (bytes && !closed) listener.frame({ bytes, channel: frame.channel });
        });
      },
      end: () => void queue.then(close),
      close,
    };
  };
}
