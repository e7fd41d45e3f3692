import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Best effort: the caller prints the address too. The browser is the user's, so it outlives this process. */
export function openBrowser(url: URL): void {
  const [command = "xdg-open", ...args] = OPENERS[process.platform] ?? [];
  spawn(command, [...args, url.href], { detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}
