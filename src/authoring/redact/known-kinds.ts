import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { MIN_SECRET_LENGTH, type Secret } from "../../mcp/secrets/secrets.ts";

/** Recorded text must not be able to switch the scan off with a `secretlint-disable` comment. */
const config = {
  rules: rules.filter(({ meta }) => !meta.id.endsWith("filter-comments")).map((rule) => ({ id: rule.meta.id, rule })),
} as Parameters<typeof lintSource>[0]["options"]["config"];

/** The credentials that secretlint's recommended rules recognise in a text, each named after its rule. */
export async function findKnownKinds(text: string): Promise<(Secret & { offset: number })[]> {
  // The colon in a placeholder or a variable would read as the one between a user and a password.
  const content = text.replace(/\$\{(?:secret|env):[^}\s]*\}/g, (found) => "x".repeat(found.length));
  const { messages } = await lintSource({
    source: { content, filePath: "recording.txt", ext: ".txt", contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  return messages.flatMap(({ ruleId, range: [offset, end], data }) => {
    // One rule's range starts at the key's name, so what a rule says it found comes first.
    const reported = Object.values(data ?? {}).find((value) => typeof value === "string" && value.length >= 8);
    const value = credentialIn(String(reported ?? content.slice(offset, end)));
    const isThere = value && !/^x+$|:x+$/.test(value) && text.includes(value, offset - value.length);
    return isThere ? [{ name: ruleId.replace(/.*rule-/, ""), value, offset }] : [];
  });
}

/** Of a URL, only the password is secret. A short one goes with its user's name, or it would match ordinary words. */
function credentialIn(found: string): string | undefined {
  const [, user, password] = /^[\w+:]+:\/\/([^:/\s]+):([^@/\s]+)@/.exec(found) ?? [];
  if (password === undefined) return found;
  // The match ran from a host's port into a later string of the same JSON.
  if (/["\\]/.test(`${user}${password}`)) return undefined;
  return password.length >= MIN_SECRET_LENGTH ? password : `${user}:${password}`;
}
