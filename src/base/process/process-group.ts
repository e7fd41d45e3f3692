import type { ChildProcess, SpawnOptions } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";

/** Loaded on first use, since `replay` shares a bundle with this file and starts nothing. */
function spawn(command: string, args: readonly string[], options: SpawnOptions): ChildProcess {
  return process.getBuiltinModule("node:child_process").spawn(command, args, options);
}

function onWindows(): boolean {
  return process.platform === "win32";
}

/** Under the 2 s that clients leave between their own SIGTERM and SIGKILL. */
const KILL_AFTER_MS = 1500;

/** Reads `+ID` and `-ID` lines, and ends the groups still listed when its input closes: when this process is gone. */
const WATCHDOG = `
groups=" "
while read -r line; do
  id=\${line#?}
  case $line in
    +*) groups="$groups$id " ;;
    -*) groups="\${groups%% $id *} \${groups#* $id }" ;;
  esac
done
[ "$groups" = " " ] && exit
for id in $groups; do kill -s TERM -- "-$id"; done
sleep 1
for id in $groups; do kill -s KILL -- "-$id"; done`;

let watchdog: ChildProcess | undefined;

function tellWatchdog(line: string): void {
  if (onWindows()) return;
  if (!watchdog) {
    const env = { PATH: "/usr/bin:/bin" };
    watchdog = spawn("/bin/sh", ["-c", WATCHDOG], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      cwd: "/",
      env,
    });
    // Without a shell there is no guard against SIGKILL, and every other way out still ends the groups.
    watchdog.on("error", () => {}).unref();
    (watchdog.stdin as Socket | null)?.on("error", () => {}).unref();
  }
  watchdog.stdin?.write(`${line}\n`);
}

/** A child with all that it starts. None of them outlives the child itself, or this process, even if that is killed. */
export class ProcessGroup {
  readonly child: ChildProcess;
  #killTimer: NodeJS.Timeout | undefined;
  #gone = false;

  constructor(command: string, args: readonly string[], options: SpawnOptions) {
    // cross-spawn finds `.cmd` shims and quotes for cmd.exe. Elsewhere it adds nothing but its load time.
    const start: typeof spawn = onWindows() ? createRequire(import.meta.url)("cross-spawn") : spawn;
    this.child = start(command, args, { ...options, detached: !onWindows(), windowsHide: true });
    const { pid } = this.child;
    if (pid === undefined) return;
    tellWatchdog(`+${pid}`);
    this.child.once("exit", () => {
      clearTimeout(this.#killTimer);
      if (!onWindows()) this.signal("SIGKILL");
      this.#gone = true;
      tellWatchdog(`-${pid}`);
    });
  }

  signal(signal: NodeJS.Signals): void {
    const { pid } = this.child;
    if (pid === undefined || this.#gone) return;
    try {
      if (onWindows()) spawn("taskkill", ["/pid", String(pid), "/T", "/F"], { stdio: "ignore" }).on("error", () => {});
      else process.kill(-pid, signal);
    } catch {
      // The group is already empty.
    }
  }

  /** Asks the group to end, and kills it if it does not. */
  stop(signal: NodeJS.Signals = "SIGTERM"): void {
    if (this.#gone || this.child.pid === undefined) return;
    this.signal(signal);
    this.#killTimer ??= setTimeout(() => this.signal("SIGKILL"), KILL_AFTER_MS);
  }
}
