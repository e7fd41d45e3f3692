/** A config that leaves the machine is held to a stricter rule than a recording: it spells out nothing that looks random. */

import { isAlias, isCollection, isScalar, type Node, parseDocument, visit } from "yaml";
import type { Secret } from "../../mcp/secrets/secrets.ts";
import type { Config } from "../../suite/config/config.ts";
import { type Setting, settingsOf } from "../../suite/config/config-settings.ts";
import { Variables, type WrittenSecret, writtenSecrets } from "../../suite/config/written-secrets.ts";

export function pathOf({ path }: Setting): string {
  return path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
    .join("")
    .slice(1);
}

export function secretsWrittenIn(config: Config): WrittenSecret[] {
  return writtenSecrets(config, settingsOf(config));
}

/** Every value that the config gives a program or a host, a line to each command, variable or header. */
export function literalsOf(config: Config): [place: string, value: string][] {
  const lines = new Map<string, string[]>();
  for (const setting of settingsOf(config)) {
    const place = pathOf(setting).replace(/\[\d+\]$/, "");
    const word = /^[^\s"']+$/.test(setting.text) ? setting.text : JSON.stringify(setting.text);
    lines.set(place, [...(lines.get(place) ?? []), word]);
  }
  const isLiteral = (words: string[]): boolean => words.some((word) => !/^\$\{[^}]*\}$/.test(word));
  return [...lines].flatMap(([place, words]) => (isLiteral(words) ? [[place, words.join(" ")]] : []));
}

/** Random values may be secrets, so they leave the recordings too. An id stays there, since tasks and agents use it. */
export function doubtfulValues(written: readonly WrittenSecret[]): Secret[] {
  return written.flatMap(({ kind, isId, name, stretches }) =>
    kind === "random" && !isId ? stretches.map((value) => ({ name, value })) : [],
  );
}

/** The config's text with `${env:NAME}` for each written secret. Its comments and layout stay. */
export function withVariables(config: Config, text: string, names: Set<string>): string {
  const variables = new Variables();
  const document = parseDocument(text, { merge: true });
  const edits = new Map<Node, string>();
  for (const secret of secretsWrittenIn(config)) {
    const replacement = JSON.stringify(variables.replace(secret, names));
    const direct = secret.setting.path.reduce<unknown>((node, step) => {
      const inner = isCollection(node) ? node.get(step, true) : undefined;
      return isAlias(inner) ? inner.resolve(document) : inner;
    }, document.contents);
    if (isScalar(direct)) edits.set(direct, replacement);
    // It came by a merge key, so it is found by its text.
    else
      visit(document, {
        Scalar: (key, node) =>
          void (key !== "key" && node.source === secret.setting.text && edits.set(node, replacement)),
      });
  }
  return [...edits]
    .map(([{ range }, replacement]) => ({ start: range?.[0] ?? 0, end: range?.[1] ?? 0, replacement }))
    .sort((a, b) => b.start - a.start)
    .reduce((result, { start, end, replacement }) => {
      // A block's range takes in the line break after it.
      const length = text.slice(start, end).trimEnd().length;
      return result.slice(0, start) + replacement + result.slice(start + length);
    }, text);
}
