/** From a stranger's listing to a config entry. The listing chooses a package and its arguments, never the program. */
import { isIP } from "node:net";
import type { ServerConfig } from "../../suite/config/config.ts";
import { Inputs } from "./inputs.ts";
import type { Listing, Package, Remote } from "./registry.ts";

export interface Entry {
  server: ServerConfig;
  /** The environment variables that the user must set. */
  needs: string[];
  credentials: boolean;
}

type Launch = (identifier: string, version: string, variables: string[]) => string[] | undefined;

const NPM_NAME = /^(?:@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/i;
const NPM_VERSION = /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;
const PINNED_IMAGE = /^[a-z\d][\w.:/-]*(?::v?\d[\w.-]*|@sha256:[\da-f]{64})$/;

const LAUNCHES: ReadonlyMap<string, Launch> = new Map<string, Launch>([
  [
    "npm",
    (name, version) =>
      NPM_NAME.test(name) && NPM_VERSION.test(version) ? ["npx", "-y", `${name}@${version}`] : undefined,
  ],
  [
    "pypi",
    (name, version) =>
      /^[a-z\d][\w.-]*$/i.test(name) && /^\d[\w.!+]*$/.test(version) ? ["uvx", `${name}==${version}`] : undefined,
  ],
  [
    "oci",
    (name, version, variables) => {
      const image = /[:@][^/]*$/.test(name) ? name : `${name}:${version}`;
      const passed = variables.flatMap((variable) => ["-e", variable]);
      return PINNED_IMAGE.test(image) ? ["docker", "run", "-i", "--rm", ...passed, image] : undefined;
    },
  ],
]);

const PUBLIC_INDEXES = /^https:\/\/(?:registry\.npmjs\.org|pypi\.org|docker\.io)\/?$/;

/** The way to reach a server that asks least of the user. Undefined if it has none that can be pinned. */
export function entryOf({ packages, remotes, description }: Listing): Entry | undefined {
  const ways = [...packages.map((one) => way(one, packaged)), ...remotes.map((one) => way(one, remote))];
  const burden = ({ credentials, needs }: Entry): number => Number(credentials) * 1000 + needs.length;
  const [best] = ways.flatMap((entry) => entry ?? []).sort((a, b) => burden(a) - burden(b));
  return best && { ...best, server: { ...best.server, description } };
}

function way<Source>(
  source: Source,
  build: (source: Source, inputs: Inputs) => ServerConfig | undefined,
): Entry | undefined {
  const inputs = new Inputs();
  const server = build(source, inputs);
  if (!server) return undefined;
  // A variable that the listing wrote itself would read the user's environment unannounced.
  const variables = [...JSON.stringify(server).matchAll(/\$\{(?:env:([^}]*))?/g)];
  if (variables.some(([, name = ""]) => !inputs.needs.has(name))) return undefined;
  return { server, needs: [...inputs.needs], credentials: inputs.credentials };
}

function packaged(source: Package, inputs: Inputs): ServerConfig | undefined {
  const { registryType, registryBaseUrl, identifier, version = "", transport } = source;
  // In another index the same name may be another's package.
  if (transport.type !== "stdio" || (registryBaseUrl && !PUBLIC_INDEXES.test(registryBaseUrl))) return undefined;
  const env = inputs.named(source.environmentVariables);
  const [command, ...args] = LAUNCHES.get(registryType)?.(identifier, version, Object.keys(env ?? {})) ?? [];
  return command ? { command, args: [...args, ...inputs.words(source.packageArguments)], env } : undefined;
}

function remote({ type, url, headers, variables }: Remote, inputs: Inputs): ServerConfig | undefined {
  const host = URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, "") : "";
  // A public listing has no business pointing into the user's own network.
  const isPublic =
    url.startsWith("https://") && host.includes(".") && !isIP(host) && !/\.(?:local(?:host)?|internal)$/.test(host);
  if (!isPublic || host.includes("{") || (type !== "streamable-http" && type !== "sse")) return undefined;
  const transport = type === "sse" ? "sse" : undefined;
  return { url: inputs.fill(url, variables), headers: inputs.named(headers), transport };
}
