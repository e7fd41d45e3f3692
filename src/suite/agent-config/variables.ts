import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import type { JsonObject } from "../../base/json/json.ts";

/** The project that a config belongs to, if it lies in an agent's folder inside one. */
export function workspaceOf(path: string): string | undefined {
  const folder = dirname(resolve(path));
  return /^\.(?:vscode|cursor|gemini|codex|zed|opencode)$/.test(basename(folder)) ? dirname(folder) : undefined;
}

/** Rewrites the agents' spellings of a variable as `${env:NAME}`. No variable's value is put in. */
export function variableTranslator(path: string, config: JsonObject): (text: string) => string {
  const workspace = workspaceOf(path) ?? dirname(resolve(path));
  const known = new Map([
    ["workspaceFolder", workspace],
    ["workspaceFolderBasename", basename(workspace)],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
    ["workdir", "${workdir}"],
    ["sandbox_id", "${sandbox_id}"],
  ]);
  // Only Gemini CLI reads a bare $NAME; for the others it is text, as in a password or a shell script.
  const isGemini = basename(path) === "settings.json" && "mcpServers" in config;

  function braced(whole: string, inner: string): string {
    const input = /^input:(.+)$/.exec(inner)?.[1];
    if (input) return `\${env:${input.toUpperCase().replace(/\W/g, "_")}}`;
    const [, name, fallback] = /^(?:env:)?([A-Za-z_]\w*)(?::-(.*))?$/s.exec(inner) ?? [];
    if (fallback !== undefined && !process.env[name ?? ""]) return fallback;
    return known.get(inner) ?? (name ? `\${env:${name}}` : whole);
  }

  return (text) =>
    text.replace(/\$\{([^}]+)\}|\{env:(\w+)\}|\$([A-Za-z_]\w*)/g, (whole, inner, opencode, bare) => {
      if (inner) return braced(whole, inner);
      return opencode || isGemini ? `\${env:${opencode ?? bare}}` : whole;
    });
}
