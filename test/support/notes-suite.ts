import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { journalOf, makeSuite, notesServer } from "./live-suite.ts";
import { scratch } from "./paths.ts";

/** A suite with the notes server twice: `own`, which its sandbox resets, and `shared`, which nothing does. */
export async function notesSuite(fields = {}, files = {}) {
  const outside = scratch();
  const journals = { own: join(outside, "own.journal"), shared: join(outside, "shared.journal") };
  const setShared = (notes) => writeFileSync(join(outside, "notes.json"), JSON.stringify(notes));
  const serversWith = (...flags: string[]) => ({
    own: notesServer("${workdir}/notes.json", journals.own, ...flags),
    shared: notesServer(join(outside, "notes.json"), journals.shared, ...flags),
  });
  setShared({ x: "ex", y: "why" });
  const forget = () => {
    for (const path of Object.values(journals)) writeFileSync(path, "");
  };
  forget();
  const written = { servers: serversWith(), sandbox: { copy: "world" }, ...fields };
  const suite = await makeSuite(written, { "world/notes.json": '{"a": "alpha", "b": "beta"}', ...files });
  return {
    ...suite,
    rate: 10_000,
    setShared,
    forget,
    /** The calls that reached a server since `forget`. */
    reached: (server: "own" | "shared") => journalOf(journals[server]),
    /** Rewrites reprise.yaml so that it starts the servers with these flags. */
    release(...flags: string[]) {
      writeFileSync(join(suite.dir, "reprise.yaml"), JSON.stringify({ ...written, servers: serversWith(...flags) }));
    },
  };
}

export const toolsIn = (journal: string[]) => [...new Set(journal.map((line) => line.split(" ")[0]))].sort();
