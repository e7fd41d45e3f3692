import { awaitLock } from "../../base/files/lock-file.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { makeLoginFolder } from "./logins.ts";

const PATIENCE_MS = 90_000;

/** Lets one process at a time change a login. */
export async function withLoginLock<Result>(path: string, work: () => Promise<Result> | Result): Promise<Result> {
  makeLoginFolder(path);
  const busy = new RepriseError("login-busy", `Another Reprise process has held ${path}.lock too long.`, EXIT.setup);
  const unlock = await awaitLock(`${path}.lock`, busy, PATIENCE_MS);
  try {
    return await work();
  } finally {
    unlock();
  }
}
