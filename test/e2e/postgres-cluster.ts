import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { ProcessGroup } from "../../src/base/process/process-group.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A cluster of this test's own, from Debian's `postgresql`, which refuses to run as root. */
export async function startCluster() {
  const bin = join("/usr/lib/postgresql", readdirSync("/usr/lib/postgresql").sort().at(-1), "bin");
  const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
  // Not under the tests' own folder, which another user cannot enter.
  const data = mkdtempSync("/tmp/reprise-postgres-");
  if (user.uid) chownSync(data, user.uid, user.gid);
  const options = { ...user, cwd: data, env: { PATH: "/usr/bin:/bin" }, stdio: "ignore" } as const;
  execFileSync(join(bin, "initdb"), ["-D", data, "-U", "tester", "-A", "trust", "--no-sync"], options);
  const port = await freePort();
  const settings = ["-D", data, "-p", `${port}`, "-h", "127.0.0.1", "-k", "", "-F"];
  const group = new ProcessGroup(join(bin, "postgres"), settings, options);
  const exited = once(group.child, "exit");
  const stop = () => {
    group.signal("SIGINT");
    return exited;
  };
  const remove = () => stop().then(() => rmSync(data, { recursive: true, force: true }));
  const url = `postgresql://tester@127.0.0.1:${port}`;
  const psql = (database, ...statements) => [
    join(bin, "psql"),
    "-XAt",
    "-v",
    "ON_ERROR_STOP=1",
    `${url}/${database}`,
    ...statements.flatMap((sql) => ["-c", sql]),
  ];
  const ask = (database, sql) =>
    execFileSync(psql(database, sql)[0], psql(database, sql).slice(1), { encoding: "utf8", stdio: "pipe" }).trim();
  const waitUntilReady = `for i in $(seq 600); do "$0" -q -h 127.0.0.1 -p ${port} && exit; sleep 0.1; done; exit 1`;
  execFileSync("sh", ["-c", waitUntilReady, join(bin, "pg_isready")]);
  return { url, bin, psql, ask, stop, remove };
}
