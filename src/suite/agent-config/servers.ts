import { basename, dirname, resolve } from "node:path";
import { parseEntry } from "../../base/document/document.ts";
import { decodeText } from "../../base/document/text.ts";
import { asObject, asString, type Json, type JsonObject } from "../../base/json/json.ts";
import { credentialSourceOf, headersFromEnv, headersOf, type Transport, transportOf } from "./remote.ts";
import { envOf, hasServerTable, type ServerEntry, serverEntriesOf, urlKeyOf, wordsOf } from "./server-entries.ts";
import { isToml, tomlSyntax } from "./toml-syntax.ts";
import { variableTranslator, workspaceOf } from "./variables.ts";
import { runsReprise, splitLine, unwrappedFields } from "./wrapped-entry.ts";

/** How to reach one server. Variables are spelled `${env:NAME}` and are not yet expanded. */
export interface ServerFields {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  transport?: Transport;
}

/**
 * The enabled servers of any agent's config, as they are without `wrap`. Nothing if the file is no agent's config,
 * which leaves it to be read as a reprise.yaml.
 */
export function agentServers(
  path: string,
  input: string | Uint8Array,
  warn?: (text: string) => void,
): Record<string, ServerFields> | undefined {
  const text = decodeText(path, input);
  const toml = isToml(path, text);
  const config = toml ? tomlSyntax(path).parse(text) : asObject(parseEntry(path, text).value);
  if (!toml && (!hasServerTable(config) || isRepriseConfig(path, config))) return undefined;
  const translate = toml ? (plain: string) => plain : variableTranslator(path, config);
  const servers = serverEntriesOf(config)
    .filter(({ isDisabled, project }) => !isDisabled && (project === undefined || resolve(project) === process.cwd()))
    .flatMap((entry) => {
      const own = unwrappedFields(entry) ?? entry.fields;
      const [fields, source] = [fieldsOf(path, { ...entry, fields: own }, translate), credentialSourceOf(own)];
      const lead = `Server "${entry.server}" of ${path}`;
      if (!fields) warn?.(`${lead} was left out. It needs a url, or a command whose args are a list.`);
      else if (source)
        warn?.(`${lead} has ${source}, which Reprise does not run. Give it a header, or use "reprise login".`);
      return fields ? [[entry.server, fields] as const] : [];
    });
  return Object.fromEntries(servers);
}

/** VS Code also lists its servers under "servers". */
function isRepriseConfig(path: string, config: JsonObject): boolean {
  if (!("servers" in config)) return false;
  const isNamedSo = /^reprise|\.ya?ml$/i.test(basename(path));
  const hasSandbox = ["copy", "setup", "teardown", "servers"].some((key) => key in asObject(config.sandbox));
  return isNamedSo || hasSandbox || ["tools", "shared_state", "redact"].some((key) => key in config);
}

function fieldsOf(path: string, entry: ServerEntry, translate: (text: string) => string): ServerFields | undefined {
  const { fields } = entry;
  const text = (value: Json | undefined): string => translate(String(value));
  const texts = (values: JsonObject): Record<string, string> =>
    Object.fromEntries(
      Object.entries(values).flatMap(([name, value]) => (value === null ? [] : [[name, text(value)]])),
    );
  const written = wordsOf(entry);
  const words = runsReprise(written) && written.includes("--") ? written.slice(written.indexOf("--") + 1) : written;
  const [command, ...args] = (splitLine(words) ?? words).map(text);
  if (command) {
    const workspace = entry.project ?? workspaceOf(path);
    const cwd = asString(fields.cwd) ? resolve(workspace ?? dirname(path), text(fields.cwd)) : workspace;
    const isVariable = asString(fields.cwd) && text(fields.cwd).startsWith("${");
    return present({ command, args, env: texts(envOf(entry)), cwd: isVariable ? text(fields.cwd) : cwd });
  }
  const urlKey = urlKeyOf(fields);
  if (!urlKey) return undefined;
  const headers = { ...texts(headersOf(fields)), ...headersFromEnv(fields) };
  return present({ url: text(fields[urlKey]), headers, transport: transportOf(fields) });
}

function present(entry: ServerFields): ServerFields {
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => value && Object.keys(value).length > 0));
}
