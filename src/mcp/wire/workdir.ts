/** Stands in cassettes, logs and tasks for the folder that a sandbox was given. */
export const WORKDIR = "${workdir}";

/** Where the agent is told that folder is in replay, unless the user says otherwise. */
export const REPLAY_WORKDIR = "/sandbox";

/** Stands for the name of that sandbox, which is also the name of its folder. */
export const SANDBOX_ID = "${sandbox_id}";
/** Any value of `${sandbox_id}`. */
export const SANDBOX_IDS = /reprise_[0-9a-f]{16}/g;
/** What the agent is told that name is, where no sandbox is running. */
const REPLAY_SANDBOX_ID = "reprise_0000000000000000";

/** Any of the placeholders below. */
export const SANDBOX_PLACEHOLDER = /\$\{(?:workdir(?::uri|:encoded)?|sandbox_id)\}/g;

/** What each placeholder stands for with this folder. A URL escapes its spaces, and a query its slashes too. */
export function spellingsOf(workdir: string): Record<string, string> {
  return {
    [WORKDIR]: workdir,
    "${workdir:uri}": encodeURI(workdir),
    "${workdir:encoded}": encodeURIComponent(workdir),
    [SANDBOX_ID]: /reprise_[0-9a-f]{16}$/.exec(workdir)?.[0] ?? REPLAY_SANDBOX_ID,
  };
}

/** `spell` writes a value as the text needs it. Right after `file://`, the folder is always written as in a URL. */
export function expandWorkdir(text: string, workdir: string, spell: (value: string) => string = String): string {
  if (!text.includes("${")) return text;
  const spellings = spellingsOf(workdir);
  return text.replace(SANDBOX_PLACEHOLDER, (found, at: number) => {
    const inUrl = found === WORKDIR && text.endsWith("file://", at);
    return spell(spellings[inUrl ? "${workdir:uri}" : found] ?? found);
  });
}
