import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Probe } from "../scoring/task/task-spec.ts";

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|lua|r|go|java|sql|jq|awk|(?:ba|z)?sh|ps1|bat|cmd)$/i;

/**
 * The hash of each script in `dir` that a verifier's command names, also inside a line for `sh -c`. Other files are
 * left out, since they may be the very state that it inspects.
 */
export function scriptsOf({ command = [] }: Probe, dir: string): Record<string, string> {
  const words = command.flatMap((word) => [word, ...word.split(/[\s;&|<>()"'=]+/)]);
  const names = words.filter(
    (word) => !isAbsolute(word) && (SCRIPT.test(word) || (word === command[0] && /[/\\]/.test(word))),
  );
  return Object.fromEntries([...new Set(names)].flatMap((name) => hashed(name, resolve(dir, name))));
}

function hashed(name: string, path: string): [string, string][] {
  try {
    if (!statSync(path).isFile()) return [];
    // A checkout may change line endings.
    const text = readFileSync(path, "latin1").replaceAll("\r\n", "\n");
    return [[name, createHash("sha256").update(text, "latin1").digest("hex").slice(0, 16)]];
  } catch {
    return [];
  }
}
