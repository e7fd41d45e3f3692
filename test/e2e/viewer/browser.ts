import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { BARE_ENV } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";

export function launchChromium() {
  const executablePath = BARE_ENV.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) throw new Error("These tests need chromium on PATH. On Debian: apt-get install chromium");
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"];
  return chromium.launch({ executablePath, args, env: { PATH: BARE_ENV.PATH, HOME: scratch() } });
}

/** `faults` gathers console errors, dialogs, and requests to anywhere but the page's own address, which are stopped. */
export async function openPage(browser, url: string, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 860 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  const own = url.startsWith("file:") ? url.split("#")[0] : `${new URL(url).origin}/`;
  const seen = { page, faults: [], bytes: 0 };
  await context.route(
    (other) => !other.href.startsWith(own),
    (route) => {
      seen.faults.push(`request to ${route.request().url()}`);
      return route.abort();
    },
  );
  page.on("console", (message) => /error|warning/.test(message.type()) && seen.faults.push(message.text()));
  page.on("pageerror", (error) => seen.faults.push(String(error)));
  page.on("dialog", (dialog) => seen.faults.push(`dialog ${dialog.message()}`) && dialog.dismiss());
  page.on(
    "websocket",
    (socket) => socket.url().replace("ws", "http").startsWith(own) || seen.faults.push(socket.url()),
  );
  page.on("response", async (response) => {
    const { length } = await response.body().catch(() => "");
    seen.bytes += length;
  });
  await page.goto(url);
  return seen;
}

/** Waits until the page shows all that it has asked for. */
export async function settled(page) {
  await page.waitForFunction(
    () => document.querySelector("main") && !document.querySelector('.loading, .waiting, [aria-busy="true"]'),
  );
}
