// The viewer on 54,000 attempts and 100,000 exchanges, against a small run and cassette. It needs chromium on PATH.
import { statSync } from "node:fs";
import { join } from "node:path";
import { startViewer } from "../../src/apps/viewer/viewer.ts";
import { bigCassette, bigRun } from "../apps/viewer/big.ts";
import { launchChromium, openPage, settled } from "../e2e/viewer/browser.ts";
import { reprise } from "../support/cli.ts";
import { scratch } from "../support/paths.ts";
import { median, report } from "./timing.ts";

const ROUNDS = 3;
/** Scrolls 100 px a frame, and gives each frame's length in ms and how many frames had a row not yet loaded. */
const SCROLL = `(async () => {
  const list = document.querySelector(".long-list");
  const frames = [];
  let blank = 0;
  list.scrollTop = 0;
  for (let last = await new Promise(requestAnimationFrame); frames.length < 120; ) {
    list.scrollTop += 100;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
    const { left, bottom } = list.getBoundingClientRect();
    if (frames.length > 10 && document.elementFromPoint(left + 20, bottom - 30).matches(".waiting, .rows")) blank++;
  }
  return { frames, blank };
})()`;

const browser = await launchChromium();
const sizes = [];
for (const [attempts, exchanges] of [
  [54_000, 100_000],
  [1500, 1000],
]) {
  const paths = [bigRun(attempts), bigCassette(exchanges)];
  const began = performance.now();
  sizes.push({ paths, viewer: await startViewer(paths), start: performance.now() - began });
}
const [big, small] = sizes;
report("view: reading 54,000 attempts, over 1,500", big.start, small.start, "ms");

for (const [name, view] of [
  ["54,000 attempts", "tasks"],
  ["100,000 exchanges", "cassette?cassette=1&tab=calls"],
]) {
  const pages = [];
  for (const { viewer } of sizes) {
    const began = performance.now();
    const seen = await openPage(browser, `${viewer.url}#/${view}`);
    await settled(seen.page);
    const open = performance.now() - began;
    const devtools = await seen.page.context().newCDPSession(seen.page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    pages.push({ ...seen, open, devtools, frames: [], blank: 0 });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const one of pages) {
      const { frames, blank } = await one.page.evaluate(SCROLL);
      one.frames.push(...frames);
      one.blank += blank;
    }
  }
  const [large, base] = pages;
  for (const one of pages) {
    const { metrics } = await one.devtools.send("Performance.getMetrics");
    one.work = (metrics.find((metric) => metric.name === "TaskDuration").value * 1e6) / one.frames.length;
  }
  const slow = ({ frames }) => frames.toSorted((a, b) => a - b)[Math.floor(frames.length * 0.95)];
  report(`view, ${name}: first rows, over the small one`, large.open, base.open, "ms");
  report(`view, ${name}: sent to open it`, large.bytes / 1000, base.bytes / 1000, "kB");
  report(`view, ${name}: the page's CPU time per frame`, large.work, base.work);
  report(`view, ${name}: median frame in scrolling`, median(large.frames), median(base.frames), "ms");
  report(`view, ${name}: 95th percentile frame`, slow(large), slow(base), "ms");
  console.log(`view, ${name}: ${large.blank} of ${large.frames.length} frames showed a row not yet loaded`);
  for (const { page } of pages) await page.context().close();
}
await browser.close();
for (const { viewer } of sizes) await viewer.close();

const out = join(scratch(), "report.html");
const began = performance.now();
await reprise(["report", big.paths[0], "--out", out]);
const seconds = ((performance.now() - began) / 1000).toFixed(1);
console.log(`report --format html, 54,000 attempts: ${(statSync(out).size / 1e6).toFixed(1)} MB in ${seconds} s`);
