/** Stands in cassettes, logs and tasks for the folder that a sandbox was given. */
export const WORKDIR = "${workdir}";

/** Where the agent is told that folder is in replay, unless the user says otherwise. */
export const REPLAY_WORKDIR = "/sandbox";

export function expandWorkdir(text: string, workdir: string): string {
  return text.replaceAll(WORKDIR, () => workdir);
}
