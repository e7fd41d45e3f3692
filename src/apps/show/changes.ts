import { plain } from "../../base/plain-text.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { type Change, changesIn } from "../../cassette/changes.ts";
import type { Take } from "../../cassette/records.ts";
import { changeHeading, changeLines } from "../../scoring/changes-text.ts";
import { paint, print, printJson, warn } from "../terminal/terminal.ts";

const MAX_LINES = 60;

/** `show --changes`: what each take changed, as a diff or as a line of JSON for each change. */
export async function showChanges(
  cassette: CassetteReader,
  takes: Iterable<Take>,
  json: boolean | undefined,
): Promise<void> {
  let shown = 0;
  for (const take of takes) {
    const event = changesIn(cassette.events(take));
    if (!event) continue;
    shown++;
    const { changes = [], unknown, reused_from } = event;
    if (json) {
      if (unknown) warn(`The changes of take "${take.name}" are unknown. ${unknown}`);
      for (const { target, op, from, before = null, after = null } of changes)
        await printJson({ take: take.name, target, op, from, before, after });
      continue;
    }
    const count = `${changes.length || "no"} change${changes.length === 1 ? "" : "s"}`;
    const summary = unknown
      ? `changes unknown. ${unknown}`
      : count + (reused_from ? `, as in take ${reused_from}` : "");
    await print(`${paint("bold", plain(take.name))}  ${plain(summary)}`);
    for (const change of changes) await print([`  ${plain(changeHeading(change))}`, ...diffOf(change)].join("\n"));
    await print();
  }
  if (shown === 0) warn("No take here has its changes logged. Only a take with a sandbox does.");
}

function diffOf(change: Change): string[] {
  const lines = changeLines(change);
  const rest =
    lines.length > MAX_LINES ? [` ... and ${lines.length - MAX_LINES} more lines; --json gives them all`] : [];
  return [...lines.slice(0, MAX_LINES), ...rest].map((line) => {
    const colour = line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : "dim";
    return `    ${paint(colour, `${line[0]} ${plain(line.slice(1).replaceAll("\t", "    "))}`)}`;
  });
}
