import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../../support/paths.ts";

// This is no run on Windows: the platform is pretended, and what would be started is printed.
test("on Windows a .cmd shim is started through cmd.exe, with its arguments quoted", () => {
  const folder = scratch();
  writeFileSync(join(folder, "npx.cmd"), "@echo off\r\n");
  const script = `import childProcess from "node:child_process";
    import { EventEmitter } from "node:events";
    const { ProcessGroup } = await import("./src/base/process/process-group.ts");
    Object.defineProperty(process, "platform", { value: "win32" });
    childProcess.spawn = (command, args, { windowsVerbatimArguments }) => {
      console.log(JSON.stringify({ command, args, windowsVerbatimArguments }));
      return new EventEmitter();
    };
    new ProcessGroup("npx", [String.raw\`C:\\a b\\c&d\`], { env: { PATH: process.argv[1], PATHEXT: ".cmd" } });`;
  const output = execFileSync(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script, folder], {
    cwd: ROOT,
  });
  expect(JSON.parse(String(output))).toEqual({
    command: "cmd.exe",
    args: expect.arrayContaining(["/s", "/c", String.raw`""${join(folder, "npx.cmd")}" "C:\a b\c&d""`]),
    windowsVerbatimArguments: true,
  });
});
