import { asArray, asObject, asString, type JsonObject } from "../../base/json/json.ts";
import { type ServerEntry, URL_KEYS, urlKeyOf } from "./server-entries.ts";

export type Transport = "http" | "sse" | "ws";

const URL_VARIABLE = "REPRISE_URL";
const HEADER_KEYS = ["headers", "http_headers"];
const TYPE_KEYS = ["type", "transportType"];
/** With these the agent makes a server's credentials itself, by a command or from a cloud account. */
const CREDENTIAL_SOURCES = ["headersHelper", "http_headers_helper", "authProviderType"];
/** Some agents refuse these on a server that they start themselves. */
const REMOTE_KEYS = [
  ...URL_KEYS,
  ...HEADER_KEYS,
  "env_http_headers",
  "bearer_token_env_var",
  "oauth",
  "oauth_resource",
  "scopes",
  "auth",
  ...CREDENTIAL_SOURCES,
];

/** Only where the config rules out Streamable HTTP: agents differ on whether "http" may fall back to SSE. */
export function transportOf(fields: JsonObject): Transport | undefined {
  const type = asString(fields.type ?? fields.transportType ?? fields.transport)?.toLowerCase();
  return type === "sse" ? "sse" : type === "ws" || type === "websocket" ? "ws" : undefined;
}

/** The key that gives a remote server credentials which Reprise cannot make. Gemini CLI's default is plain OAuth. */
export function credentialSourceOf(fields: JsonObject): string | undefined {
  return CREDENTIAL_SOURCES.find((key) => fields[key] && fields[key] !== "dynamic_discovery");
}

export function headersOf(fields: JsonObject): JsonObject {
  return { ...asObject(fields.headers), ...asObject(fields.http_headers) };
}

/** Codex names the variables that hold headers, instead of writing them into the value. */
export function headersFromEnv(fields: JsonObject): Record<string, string> {
  const named = Object.entries(asObject(fields.env_http_headers)).map(([name, from]) => [name, `\${env:${from}}`]);
  const bearer = asString(fields.bearer_token_env_var);
  return Object.fromEntries(bearer ? [...named, ["Authorization", `Bearer \${env:${bearer}}`]] : named);
}

export interface Localized {
  /** The entry's fields, without those of a remote server. */
  fields: JsonObject;
  /** For `record`. */
  flags: string[];
  env: JsonObject;
  /** What the changed fields were, with null for each value that moved to `env`. */
  was: JsonObject;
}

/**
 * A remote server as one that the agent starts. Its URL and headers move to the environment, where the agent still
 * expands its own variables in them, and where `ps` does not show them.
 */
export function localize({ fields: original, isOpencode }: ServerEntry): Localized {
  const fields = { ...original };
  const was: JsonObject = {};
  for (const key of [...TYPE_KEYS, ...REMOTE_KEYS].filter((name) => name in original)) {
    was[key] = original[key];
    fields[key] = TYPE_KEYS.includes(key) ? (isOpencode ? "local" : "stdio") : undefined;
  }
  const urlKey = urlKeyOf(original) ?? "url";
  was[urlKey] = null;
  const env: JsonObject = { [URL_VARIABLE]: original[urlKey] };
  const transport = transportOf(original);
  const flags = ["--url-env", URL_VARIABLE, ...(transport ? ["--transport", transport] : [])];
  for (const [key, name, variable] of headerVariables(original)) {
    env[variable] = asObject(original[key])[name];
    was[key] = { ...asObject(was[key]), [name]: null };
    flags.push("--header-env", `${name}=${variable}`);
  }
  for (const [name, value] of Object.entries(headersFromEnv(original))) flags.push("--header", `${name}: ${value}`);
  const passed = passedVariables(original);
  if (passed.length > 0) fields.env_vars = [...passed, ...asArray(original.env_vars)];
  return { fields, flags, env, was };
}

/** The inverse of `localize`, with the values as they now stand in `env`. */
export function delocalize(
  fields: JsonObject,
  wrappedEnv: JsonObject,
  was: JsonObject,
): Omit<Localized, "flags" | "was"> {
  const { [URL_VARIABLE]: url, ...env } = wrappedEnv;
  const restored = { ...fields, ...was, [URL_KEYS.find((key) => was[key] === null) ?? "url"]: url };
  for (const [key, name, variable] of headerVariables(was)) {
    const headers = { ...asObject(restored[key]), [name]: env[variable] };
    if (env[variable] === undefined) delete headers[name];
    restored[key] = headers;
    delete env[variable];
  }
  const passed = passedVariables(was).length;
  const kept = asArray(fields.env_vars).slice(passed);
  if (passed > 0) restored.env_vars = kept.length ? kept : undefined;
  return { fields: restored, env };
}

/** Each variable keeps its header's name, by which the redaction gate knows a credential. */
function headerVariables(fields: JsonObject): [key: string, name: string, variable: string][] {
  return HEADER_KEYS.flatMap((key) => Object.keys(asObject(fields[key])).map((name) => [key, name] as const)).map(
    ([key, name], index) => [key, name, `REPRISE_HEADER_${index + 1}_${name.toUpperCase().replace(/\W/g, "_")}`],
  );
}

function passedVariables(fields: JsonObject): string[] {
  const names = [...Object.values(asObject(fields.env_http_headers)), fields.bearer_token_env_var];
  return names.filter((name) => typeof name === "string");
}
