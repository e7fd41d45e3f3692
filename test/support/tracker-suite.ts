import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeSuite } from "./live-suite.ts";
import { ROOT, scratch } from "./paths.ts";

/** A suite on the tracker's process. Its database is in the sandbox, unless it is `remote`. */
export async function trackerSuite({ remote = false, ...fields } = {}, files = {}) {
  const database = remote ? join(scratch(), "tracker.json") : "${workdir}/tracker.json";
  const written = (...flags: string[]) => ({
    servers: {
      s: { command: process.execPath, args: [join(ROOT, "test/fixtures/tracker-server.js"), database, ...flags] },
    },
    ...fields,
  });
  const suite = await makeSuite(written(), files);
  const release = (...flags: string[]) =>
    writeFileSync(join(suite.dir, "reprise.yaml"), JSON.stringify(written(...flags)));
  return { ...suite, rate: 10_000, database, release };
}

/** Files an issue and assigns it, for an agent whose `call` takes `SERVER.TOOL`. Resolves to its id. */
export async function fileAndAssign({ call }, title = "Login fails") {
  const { id: issue_id } = JSON.parse((await call("s.create_issue", { title })).text);
  await call("s.update_issue", { issue_id, assignee: "lee" });
  await call("s.get_issue", { issue_id });
  return issue_id;
}
