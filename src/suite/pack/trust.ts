import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RepriseError } from "../../base/reprise-error.ts";
import { UNTRUSTED_MARK } from "./entry-name.ts";

export const TRUST_OPTION = {
  type: "boolean",
  describe: "Let a suite that came from a pack run its commands and read your environment",
} as const;

const MARK_TEXT = `This suite came from a pack. Replaying it runs nothing of its own.
Its servers, local ones too, and its hooks, state sources and verifiers run only when a command is given --trust.
Once you have read them and take the suite as your own, delete this file.
`;

export function markUntrusted(folder: string): void {
  writeFileSync(join(folder, UNTRUSTED_MARK), MARK_TEXT);
}

/** False for anything inside an unpacked folder, however deep and by whatever link it is reached. */
export function isTrusted(path: string): boolean {
  if (!existsSync(path)) return true;
  for (let folder = realpathSync(path); !existsSync(join(folder, UNTRUSTED_MARK)); folder = dirname(folder)) {
    if (folder === dirname(folder)) return true;
  }
  return false;
}

/**
 * Call this before a suite or config starts a server, runs a hook or verifier, or expands `${env:NAME}`.
 * `trust` is the user's `--trust`, and lasts for one command. `warn` hears what it allows, and `otherWay` ends the refusal.
 */
export async function requireTrust(
  path: string,
  trust: boolean | undefined,
  warn?: (text: string) => void,
  otherWay = "",
): Promise<void> {
  if (isTrusted(path)) return;
  const { powersOf } = await import("./powers.ts");
  const list = (await powersOf(path)).map((power) => `  ${power}\n`).join("");
  if (trust) {
    if (list) warn?.(`--trust lets this suite:\n${list.trimEnd()}`);
    return;
  }
  const message = `This suite came from a pack, so it may only be replayed.${list && ` Going live would let it:`}\n${list}`;
  throw new RepriseError(
    "untrusted",
    `${message}If you have read what it runs and accept that, add --trust.${otherWay}`,
  );
}
