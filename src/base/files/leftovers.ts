/** A temporary file or folder names its process, so that the next one can clear what a killed one left. */
import { createHash } from "node:crypto";
import { lstatSync, readdirSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { isAlive, ownerOf } from "../process/owner.ts";

/** A process id says nothing about another machine or container that shares the folder. */
function machinePrefix(): string {
  return `.reprise-${createHash("sha256").update(hostname()).digest("hex").slice(0, 8)}-`;
}

/** The start of a temporary name. Six random characters complete it. */
export function temporaryPrefix(): string {
  return `${machinePrefix()}${process.pid}-`;
}

export function clearLeftovers(folder: string): void {
  const prefix = machinePrefix();
  try {
    for (const name of readdirSync(folder)) {
      const pid = name.startsWith(prefix) && /^(\d+)-\w{6}$/.exec(name.slice(prefix.length))?.[1];
      const path = join(folder, name);
      // In a shared folder, another user's remains are not ours to remove.
      const ours = pid && lstatSync(path, { throwIfNoEntry: false })?.uid === (process.getuid?.() ?? 0);
      if (ours && !isAlive(ownerOf(Number(pid)))) rmSync(path, { recursive: true, force: true });
    }
  } catch {
    // A folder that cannot be listed may still be written to, and if not, the write says why.
  }
}
