import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { BARE_ENV, reprise } from "../../support/cli.ts";
import { BIN, scratch } from "../../support/paths.ts";
import { launchChromium, openPage, settled } from "./browser.ts";

/** One Chromium for a file's tests, and the two forms of the page, from the real commands. */
export function pages() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  const servedIn = async (cwd, ...args: string[]) => {
    const child = spawn(process.execPath, [BIN, "view", ...args], { env: BARE_ENV, cwd });
    const closed = once(child, "close");
    onTestFinished(async () => {
      for (const context of browser.contexts()) await context.close();
      child.kill("SIGINT");
      expect(await closed).toEqual([0, null]);
    });
    const [line] = await Promise.race([once(child.stdout, "data"), closed.then(() => [child.stderr.read()])]);
    return String(line).trim();
  };
  return {
    open: (url: string, options = {}) => openPage(browser, url, options),
    servedIn,
    served: (...args: string[]) => servedIn(undefined, ...args),
    async filed(...args: string[]) {
      const out = join(scratch(), "report.html");
      expect(await reprise(["report", ...args, "--format", "html", "--out", out])).toMatchObject({ code: 0 });
      return pathToFileURL(out).href;
    },
  };
}

export const shows = (page, selector, text) =>
  expect.poll(() => page.locator(selector).first().textContent()).toContain(text);

export const texts = (page, selector) => expect.poll(() => page.locator(selector).allTextContents());

/** Goes to an address after `#/`, and waits for its view. */
export async function visit(page, address: string) {
  await page.evaluate((hash) => {
    location.hash = hash;
    return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  }, `#/${address}`);
  await settled(page);
}
