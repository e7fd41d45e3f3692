import { readFileSync } from "node:fs";
import { codeOf } from "../reprise-error.ts";

/** Names a process. Where the system tells its start time, a later process with the same pid gets another name. */
export function ownerOf(pid: number = process.pid): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return `${pid}:${fields[0] === "Z" ? "dead" : fields[19]}`;
  } catch {
    return `${pid}:`;
  }
}

export function isAlive(owner: string | undefined): boolean {
  const pid = Number.parseInt(owner ?? "", 10);
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return false;
  }
  return ownerOf(pid) === owner;
}
