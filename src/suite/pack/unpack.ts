import { cpSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { type Output, privateFolderIn, stageOutput, writeError } from "../../base/files/staged-output.ts";
import { packBytes, shownLocation } from "./pack-bytes.ts";
import { type Expected, type PackFacts, readPack } from "./read-pack.ts";
import { STARTER_FOLDER } from "./starter-folder.ts";
import { markUntrusted } from "./trust.ts";

/** Verifies a pack from a file or an https URL, and only then gives its folder the name `out`. */
export function unpack(location: string, output: Output, expected: Expected = {}): Promise<PackFacts> {
  return stageOutput(output, "folder", [location], (staged) => unpackInto(location, staged, expected));
}

/** The shipped suite is as trusted as Reprise itself, so its copy has no mark. */
export function copyStarter(output: Output): Promise<void> {
  return stageOutput(output, "folder", [STARTER_FOLDER], (staged) =>
    cpSync(STARTER_FOLDER, staged, { recursive: true }),
  );
}

/** Unpacks into a folder that lasts until `close`, or until this process ends. */
export async function unpackForNow(
  location: string,
  expected: Expected = {},
): Promise<PackFacts & { folder: string; close(): void }> {
  const folder = privateFolderIn(tmpdir());
  const close = (): void => {
    process.off("exit", close);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on("exit", close);
  try {
    return { ...(await unpackInto(location, folder, expected)), folder, close };
  } catch (error) {
    close();
    throw writeError(tmpdir(), error);
  }
}

function unpackInto(location: string, folder: string, expected: Expected): Promise<PackFacts> {
  // The mark comes first, so that not even the remains of a killed unpack are trusted.
  markUntrusted(folder);
  return readPack(shownLocation(location), packBytes(location), folder, expected);
}
