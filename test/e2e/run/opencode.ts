import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../../support/paths.ts";

export const OPENCODE = join(ROOT, `test/e2e/node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`);

/** A network with only loopback, where the system allows one. */
const OWN_NETWORK = ["unshare", "-rn", "sh", "-c", 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', "sh"];

/** The words to put before a command that must not reach the network. */
export const confine = spawnSync(OWN_NETWORK[0], [...OWN_NETWORK.slice(1), "true"]).status === 0 ? OWN_NETWORK : [];
