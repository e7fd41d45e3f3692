import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readBytes, readBytesIfPresent } from "../../../src/base/files/read-bytes.ts";
import { writeAtomically } from "../../../src/base/files/write-atomically.ts";
import { scratch } from "../../support/paths.ts";

test("replaces the file behind a link, with its permissions, and leaves nothing else", () => {
  const dir = scratch();
  const [file, link] = [join(dir, "file"), join(dir, "link")];
  writeFileSync(file, "old", { mode: 0o640 });
  symlinkSync(file, link);
  const before = statSync(file).ino;
  writeAtomically(link, "new");
  expect(readFileSync(file, "utf8")).toBe("new");
  expect(statSync(file).ino).not.toBe(before);
  expect(statSync(file).mode & 0o777).toBe(0o640);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readdirSync(dir).sort()).toEqual(["file", "link"]);
});

test("a failure names the file and the cause", () => {
  const dir = scratch();
  writeAtomically(join(dir, "new/file"), "");
  expect(() => writeAtomically(dir, "x")).toThrow(`Cannot write ${dir}: it is a folder.`);
  expect(() => writeAtomically(join(dir, "new/file/below"), "x")).toThrow("is not a folder");
  expect(() => readBytes(join(dir, "absent"))).toThrow("there is no such file");
  expect(readBytesIfPresent(join(dir, "absent"))).toBeUndefined();
});
