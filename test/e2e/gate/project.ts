import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import { BARE_ENV } from "../../support/cli.ts";
import { ROOT, scratch } from "../../support/paths.ts";
import { pythonEnvironment } from "../python.ts";

/** Runs a script as GitHub's `shell: bash` does. */
export function shell(script: string, cwd: string, env) {
  const args = ["--noprofile", "--norc", "-eo", "pipefail", "-c", script];
  return new Promise<{ code: number; output: string }>((resolve) => {
    execFile("bash", args, { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code) : 0, output: stdout + stderr }),
    ).stdin.end();
  });
}

/** Builds the wheel and installs it for this project alone. Gives the environment of a user who has activated it. */
export async function pythonProject(folder: string) {
  const bin = await pythonEnvironment(join(ROOT, "test/e2e/gate/requirements.txt"));
  const PATH = [bin, join(folder, "node_modules/.bin"), BARE_ENV.PATH].join(delimiter);
  const env = { PATH, HOME: scratch(), PYTHONPATH: scratch() };
  const install = `cd "${join(ROOT, "python")}" && hatchling build --target wheel --directory "$HOME"
    python -m pip install --quiet --no-deps --no-index --target "$PYTHONPATH" "$HOME"/*.whl`;
  const { code, output } = await shell(install, folder, env);
  if (code !== 0) throw new Error(output);
  return env;
}
