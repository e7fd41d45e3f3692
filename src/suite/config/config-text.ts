import { Document, isScalar, visit } from "yaml";
import { parseJson, stringifyJson } from "../../base/json/json.ts";
import type { ConfigFields } from "./config-schema.ts";

const ORDER = [
  "name",
  "version",
  "license",
  "servers",
  "sandbox",
  "unrecorded_writes",
  "shared_state",
  "tools",
  "redact",
] as const;

/** The text of a `reprise.yaml`. Empty sections are left out, and so is whatever else `fields` holds. */
export function configText(fields: Partial<ConfigFields>): string {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === "object" && Object.values(value ?? {}).flat().length === 0);
  const sections = ORDER.filter((name) => !isEmpty(fields[name]) || (name === "sandbox" && fields.sandbox));
  const plain = Object.fromEntries(sections.map((name) => [name, fields[name]]));
  const document = new Document(parseJson(stringifyJson(plain)));
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
