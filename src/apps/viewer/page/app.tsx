import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../base/reprise-error.ts";
import type { News, Overview } from "../api/api.ts";
import { Header } from "./parts/header.tsx";
import { Empty, Loaded, Notices } from "./parts/states.tsx";
import type { Backend } from "./state/backend.ts";
import { type Session, SessionContext, useAnswer } from "./state/hooks.ts";
import { currentRoute, type Route } from "./state/route.ts";
import { AttemptPage } from "./views/attempt.tsx";
import { CassettePage } from "./views/cassette.tsx";
import { Leaderboard } from "./views/leaderboard.tsx";
import { LivePage } from "./views/live.tsx";
import { ReviewPage } from "./views/review.tsx";
import { TaskGrid } from "./views/task-grid.tsx";

const KEPT_NEWS = 100;

export function App({ backend }: { backend: Backend }): JSX.Element {
  const [version, setVersion] = useState(0);
  const [news, setNews] = useState<News>({ calls: [], verdicts: [] });
  const [connected, setConnected] = useState<boolean>();
  const [refusal, setRefusal] = useState<string>();
  const [dark, toggleTheme] = useTheme();
  const refresh = (): void => setVersion((number) => number + 1);
  useEffect(() => {
    backend.server?.follow(
      ({ calls, verdicts }) => {
        setNews((old) => ({
          calls: [...calls.toReversed(), ...old.calls].slice(0, KEPT_NEWS),
          verdicts: [...verdicts.toReversed(), ...old.verdicts].slice(0, KEPT_NEWS),
        }));
        refresh();
      },
      (open) => {
        setConnected(open);
        // Something may have changed before the socket opened.
        if (open) refresh();
      },
    );
  }, [backend]);
  const act: Session["act"] = async (action, params) => {
    try {
      await backend.server?.act(action, params);
      setRefusal(undefined);
      refresh();
      return true;
    } catch (error) {
      setRefusal(`That was not saved. ${messageOf(error)}`);
      return false;
    }
  };
  return (
    <SessionContext.Provider value={{ backend, version, dark, act }}>
      <Shell news={news} connected={connected} refusal={refusal} toggleTheme={toggleTheme} />
    </SessionContext.Provider>
  );
}

interface ShellProps {
  news: News;
  connected: boolean | undefined;
  refusal: string | undefined;
  toggleTheme(): void;
}

function Shell({ news, connected, refusal, toggleTheme }: ShellProps): JSX.Element {
  const { view, params } = useRoute();
  return (
    <Loaded asked={useAnswer("overview", {})}>
      {(overview) => {
        const home = overview.agents.length > 0 ? "leaderboard" : overview.suites.length > 0 ? "review" : "cassette";
        const route = { view: view || home, params };
        return (
          <>
            <Header overview={overview} view={route.view} connected={connected} toggleTheme={toggleTheme} />
            <main key={route.view} class={route.view}>
              <Notices notices={[...(refusal ? [refusal] : []), ...overview.notices]} />
              {viewOf(route, overview, news)}
            </main>
          </>
        );
      }}
    </Loaded>
  );
}

function viewOf({ view, params }: Route, overview: Overview, news: News): JSX.Element {
  if (view === "leaderboard") return <Leaderboard overview={overview} />;
  if (view === "tasks") return <TaskGrid overview={overview} params={params} />;
  if (view === "attempt") return <AttemptPage params={params} />;
  if (view === "cassette") return <CassettePage overview={overview} params={params} />;
  if (view === "review") return <ReviewPage overview={overview} params={params} />;
  if (view === "live") return <LivePage overview={overview} news={news} />;
  return <Empty title="There is no such view">Choose one at the top of the page.</Empty>;
}

function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => addEventListener("hashchange", () => setRoute(currentRoute())), []);
  return route;
}

/** Follows the system until the user chooses. */
function useTheme(): [dark: boolean, toggle: () => void] {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const [dark, setDark] = useState(system.matches);
  useLayoutEffect(() => system.addEventListener("change", ({ matches }) => setDark(matches)), []);
  // Set while rendering, since the charts read its colours in their effects.
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  return [dark, () => setDark(!dark)];
}
