import { existsSync } from "node:fs";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { CassetteWriter } from "../../cassette/cassette-writer.ts";

/**
 * Before a cassette is replaced: folds in the WAL that a killed writer left, which SQLite would otherwise apply to the
 * new file. One that stays is a live writer's, whose additions would be lost.
 */
export function settle(path: string): void {
  if (existsSync(`${path}-wal`) || existsSync(`${path}-journal`)) CassetteWriter.open(path).close();
  if (existsSync(`${path}-wal`)) throw inUse(path);
}

export function inUse(path: string): RepriseError {
  const message = `Nothing was changed, since another process is writing ${path}. Stop it and try again.`;
  return new RepriseError("cassette-locked", message, EXIT.setup);
}
