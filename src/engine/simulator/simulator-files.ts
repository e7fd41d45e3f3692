/** A suite's `simulators/` folder. All the files of one server start with its name, which holds no dot. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { parseOne } from "../../base/document/document.ts";
import { decodeText } from "../../base/document/text.ts";
import { readBytes, readBytesIfPresent } from "../../base/files/read-bytes.ts";
import type { Json } from "../../base/json/json.ts";
import { json } from "../../scoring/task/fields.ts";

export const FIDELITY_FORMAT = 1;

const rate = z.number().min(0).max(1);

const fidelitySchema = z.looseObject({
  format: z.literal(FIDELITY_FORMAT, "is not a version that this Reprise reads. Upgrade Reprise"),
  /** The sandbox's world that the context tree describes. Absent for a server that no sandbox resets. */
  world: z.string().optional(),
  /** The model that wrote the simulator, if one did. */
  model: z.string().optional(),
  /** How many held-out exchanges it was measured on. */
  exchanges: z.int().min(0),
  accuracy: rate,
  f1: rate,
  exact: rate,
  similarity: rate,
  threshold: rate,
});
export type Fidelity = z.infer<typeof fidelitySchema>;

export type SimulatorPaths = Record<"code" | "state" | "schema" | "tools" | "fidelity", string>;

export function simulatorPaths(folder: string, server: string): SimulatorPaths {
  const path = (ending: string): string => join(folder, `${server}.${ending}`);
  return {
    code: path("js"),
    state: path("state.json"),
    schema: path("schema.yaml"),
    tools: path("tools.json"),
    fidelity: path("fidelity.json"),
  };
}

/** The servers that have a file with this ending. */
export function serversWith(folder: string, ending: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => {
    const [server = "", ...rest] = name.split(".");
    return server && rest.join(".") === ending ? server : [];
  });
}

export function readCode(paths: SimulatorPaths): string {
  return decodeText(paths.code, readBytes(paths.code));
}

/** A context tree, or undefined if there is no such file. */
export function readState(path: string): Json | undefined {
  const bytes = readBytesIfPresent(path);
  return bytes && parseOne(path, bytes, json);
}

export function readFidelity(paths: SimulatorPaths): Fidelity | undefined {
  const bytes = readBytesIfPresent(paths.fidelity);
  return bytes && parseOne(paths.fidelity, bytes, fidelitySchema);
}

/** Success and failure must be told apart, and the content must be close: either alone is easy to fake. */
export function isFaithfulEnough({ accuracy, similarity, threshold }: Fidelity): boolean {
  return accuracy >= threshold && similarity >= threshold;
}
