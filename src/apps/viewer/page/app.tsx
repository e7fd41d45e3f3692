import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../base/reprise-error.ts";
import type { Overview } from "../api/api.ts";
import { Header } from "./parts/header.tsx";
import { Empty, Loaded, Notices } from "./parts/states.tsx";
import type { Backend } from "./state/backend.ts";
import { type Session, SessionContext, useAnswer } from "./state/hooks.ts";
import { recall, remember } from "./state/memory.ts";
import { usePlace } from "./state/place.ts";
import { currentRoute, type Route } from "./state/route.ts";
import { AttemptPage } from "./views/attempt.tsx";
import { CassettePage } from "./views/cassette.tsx";
import { Leaderboard } from "./views/leaderboard.tsx";
import { LivePage } from "./views/live.tsx";
import { ReviewPage } from "./views/review.tsx";
import { TaskGrid } from "./views/task-grid.tsx";

export function App({ backend }: { backend: Backend }): JSX.Element {
  const [version, setVersion] = useState(0);

  const [connected, setConnected] = useState<boolean>();
  const [refusal, setRefusal] = useState<string>();
  const [dark, toggleTheme] = useTheme();
  const refresh = (): void => setVersion((number) => number + 1);
  useEffect(() => {
    backend.server?.follow(refresh, (open) => {
      setConnected(open);
      // Something may have changed before the socket opened.
      if (open) refresh();
    });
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
      <Shell connected={connected} refusal={refusal} toggleTheme={toggleTheme} />
    </SessionContext.Provider>
  );
}

interface ShellProps {
  connected: boolean | undefined;
  refusal: string | undefined;
  toggleTheme(): void;
}

function Shell({ connected, refusal, toggleTheme }: ShellProps): JSX.Element {
  const { view, params } = useRoute();
  return (
    <Loaded asked={useAnswer("overview", {})}>
      {(overview) => {
        const hasRuns = overview.agents.length + overview.awaited.length > 0;
        const home = hasRuns ? "leaderboard" : overview.suites.length > 0 ? "review" : "cassette";
        const route = { view: view || home, params };
        return (
          <>
            <Header overview={overview} view={route.view} connected={connected} toggleTheme={toggleTheme} />
            <Main key={route.view} route={route}>
              <Notices
                notices={[...(refusal ? [refusal] : []), ...overview.notices, ...overview.awaited.map(awaitedNotice)]}
              />
              {viewOf(route, overview)}
            </Main>
          </>
        );
      }}
    </Loaded>
  );
}

function Main({ route, children }: { route: Route; children: ComponentChildren }): JSX.Element {
  return (
    <main ref={usePlace(route)} class={route.view}>
      {children}
    </main>
  );
}

function awaitedNotice(folder: string): string {
  return `${folder} holds no run yet. One that starts with it as --out shows here.`;
}

function viewOf({ view, params }: Route, overview: Overview): JSX.Element {
  if (view === "leaderboard") return <Leaderboard overview={overview} />;
  if (view === "tasks") return <TaskGrid overview={overview} params={params} />;
  if (view === "attempt") return <AttemptPage params={params} />;
  if (view === "cassette") return <CassettePage overview={overview} params={params} />;
  if (view === "review") return <ReviewPage overview={overview} params={params} />;
  if (view === "live") return <LivePage overview={overview} />;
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
  const [systemDark, setSystemDark] = useState(system.matches);
  const [chosen, setChosen] = useState(() => recall("theme", "localStorage"));
  useLayoutEffect(() => system.addEventListener("change", ({ matches }) => setSystemDark(matches)), []);
  const dark = chosen ? chosen === "dark" : systemDark;
  const toggle = (): void => {
    const theme = dark ? "light" : "dark";
    remember("theme", theme, "localStorage");
    setChosen(theme);
  };
  // Set while rendering, since the charts read its colours in their effects.
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  return [dark, toggle];
}
