import { RepriseError } from "../../base/reprise-error.ts";

export const HEADER_OPTION = {
  type: "string",
  array: true,
  nargs: 1,
  describe: '"Name: value"; expands ${env:NAME}',
} as const;

export const TRANSPORT_OPTION = {
  choices: ["http", "sse", "ws"],
  describe: "The URL's transport",
  defaultDescription: "found out",
} as const;

/** The headers of `--header` flags, with their variables not yet expanded. */
export function headersOf(flags: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    flags.map((flag) => {
      const colon = flag.indexOf(":");
      // The text may be a credential, so it is not repeated.
      if (colon < 1) throw new RepriseError("usage", '--header needs the form "Name: value".');
      return [flag.slice(0, colon).trim(), flag.slice(colon + 1).trim()];
    }),
  );
}
