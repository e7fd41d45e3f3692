import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Overview } from "../../api/api.ts";
import { useKeys, useSession } from "../state/hooks.ts";
import { go, href } from "../state/route.ts";

const KEYS = [
  ["1 to 5", "Go to a view"],
  ["j, k", "Next or previous row or call"],
  ["n, p", "Next or previous attempt or task"],
  ["/", "Search"],
  ["r, w", "Label an attempt as rightly or wrongly scored"],
  ["a, x", "Accept or reject a task, or a take of a log"],
  ["u", "Take a label back, or undo the last decision"],
  ["t", "Light or dark"],
  ["?", "This list"],
];

interface Props {
  overview: Overview;
  view: string;
  connected: boolean | undefined;
  toggleTheme(): void;
}

export function Header({ overview, view, connected, toggleTheme }: Props): JSX.Element {
  const { backend, dark } = useSession();
  const help = useRef<HTMLDialogElement>(null);
  const offered: [view: string, title: string, shown: unknown][] = [
    ["leaderboard", "Leaderboard", overview.agents.length + overview.awaited.length],
    ["tasks", "Tasks", overview.agents.length],
    ["cassette", "Cassettes", overview.cassettes.length],
    ["review", "Review", overview.suites.length],
    ["live", connected === false ? "Disconnected" : "Live", backend.server],
  ];
  const tabs = offered.filter(([, , shown]) => shown);
  const showHelp = (): void => help.current?.showModal();
  useKeys({
    ...Object.fromEntries(tabs.map(([name], index) => [index + 1, () => go(href(name))])),
    j: () => step(1),
    k: () => step(-1),
    "/": () => document.querySelector<HTMLElement>("input[type=search]")?.focus(),
    t: toggleTheme,
    "?": showHelp,
  });
  return (
    <header>
      <a class="brand" href={href("")}>
        Reprise
      </a>
      <nav aria-label="Views">
        {tabs.map(([name, title]) => (
          <a key={name} href={href(name)} aria-current={name === (view === "attempt" ? "tasks" : view) && "page"}>
            {name === "live" && <span class={connected ? "pulse" : "pulse off"} />}
            {title}
          </a>
        ))}
      </nav>
      <button type="button" class="quiet wide-only" onClick={showHelp}>
        Keys <kbd>?</kbd>
      </button>
      <button type="button" class="quiet" onClick={toggleTheme} aria-label={dark ? "Light theme" : "Dark theme"}>
        ◐
      </button>
      <dialog ref={help} aria-label="Keys">
        <h2>Keys</h2>
        <dl class="pairs">
          {KEYS.map(([keys, what]) => (
            <div key={keys}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{what}</dd>
            </div>
          ))}
        </dl>
        <form method="dialog">
          <button type="submit">Close</button>
        </form>
      </dialog>
    </header>
  );
}

/** Moves the focus among the elements marked `data-step`. Those marked `follow` are chosen as well. */
function step(by: number): void {
  const all = [...document.querySelectorAll<HTMLElement>("[data-step]")];
  const focused = all.findIndex((item) => item.closest(".row, a")?.contains(document.activeElement));
  const from = focused >= 0 ? focused : all.findIndex((item) => item.ariaCurrent === "true");
  const next = all[from < 0 ? 0 : from + by];
  next?.focus();
  if (next?.dataset.step === "follow") next.click();
}
