import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { count, counted } from "../../../../eval/report/figures.ts";
import { isMiss } from "../../../../mcp/wire/served.ts";
import type { CallRow, Overview, Params, ToolRow } from "../../api/api.ts";
import { wordsOf } from "../../api/search.ts";
import { Decider } from "../parts/decider.tsx";
import { Choice, Search } from "../parts/filters.tsx";
import { Marked, SearchWords } from "../parts/hits.tsx";
import { choosing, Inspector } from "../parts/inspector.tsx";
import { LongList } from "../parts/long-list.tsx";
import { CallName, SERVED_MEANING, ServedBadge } from "../parts/marks.tsx";
import { Card, Empty, Loaded, Notices } from "../parts/states.tsx";
import { Prose } from "../parts/trace.tsx";
import { useAnswer, useSession, useTitle } from "../state/hooks.ts";
import { go, href } from "../state/route.ts";

const TABS = { takes: "Takes", calls: "Calls", tools: "Servers and tools" };

export function CassettePage({ overview: { cassettes }, params }: { overview: Overview; params: Params }): JSX.Element {
  const { cassette = cassettes[0]?.id, tab = "takes" } = params;
  const name = cassettes.find(({ id }) => id === cassette)?.name;
  useTitle(name ?? "Cassettes");
  if (name === undefined) return <Empty title="There is no such cassette">Give its path to "reprise view".</Empty>;
  const own = { ...params, cassette };
  return (
    <>
      <div class="title-bar">
        {cassettes.length === 1 ? (
          <h1>{name}</h1>
        ) : (
          <select
            aria-label="Cassette"
            value={cassette}
            onChange={({ currentTarget }) => go(href("cassette", { cassette: currentTarget.value, tab }))}
          >
            {cassettes.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        )}
        <nav class="tabs" aria-label="Parts of the cassette">
          {Object.entries(TABS).map(([key, title]) => (
            <a key={key} href={href("cassette", { cassette, tab: key })} aria-current={key === tab && "page"}>
              {title}
            </a>
          ))}
        </nav>
      </div>
      {tab === "calls" ? <Calls params={own} /> : tab === "tools" ? <Tools params={own} /> : <Takes params={own} />}
    </>
  );
}

function Takes({ params }: { params: Params }): JSX.Element {
  const { cassette, q } = params;
  return (
    <>
      <div class="toolbar">
        <Search params={params} label="Search takes" />
      </div>
      <LongList
        question="takes"
        params={{ cassette, q }}
        rowHeight={38}
        caption={({ total }) => <strong>{counted(total, "take")}</strong>}
        empty={
          <Empty title={q ? "No take matches" : "Nothing is recorded yet"}>New takes appear here as they start.</Empty>
        }
        head={() => (
          <>
            <span class="grow">Take</span>
            <span class="grow wide-only">Servers</span>
            <span class="medium wide-only">World</span>
            <span class="narrow">Origin</span>
            <span class="medium wide-only">Started</span>
          </>
        )}
        row={({ name, servers, world, origin, status, startedAt }) => (
          <>
            <a class="grow" href={href("cassette", { cassette, tab: "calls", take: name })} data-step>
              {name}{" "}
              {status !== "ended" && <span class={`badge ${status === "live" ? "pass" : "error"}`}>{status}</span>}
            </a>
            <span class="grow muted wide-only">{servers.join(", ")}</span>
            <span class="medium muted wide-only">{world}</span>
            <span class="narrow muted">{origin}</span>
            <span class="medium muted wide-only">{new Date(startedAt).toLocaleString("sv")}</span>
          </>
        )}
      />
    </>
  );
}

function Calls({ params }: { params: Params }): JSX.Element {
  const { call, tab: _tab, ...filters } = params;
  const { cassette = "", take } = params;
  const tools = useAnswer("tools", { cassette }).answer?.filter(({ calls }) => calls > 0) ?? [];
  const words = useMemo(() => wordsOf(params.q), [params.q]);
  return (
    <SearchWords.Provider value={words}>
      <div class="toolbar">
        <Search params={params} label="Search arguments and answers" />
        <Choice params={params} name="take" label="Every take" options={[]} />
        <Choice params={params} name="server" label="Server" options={tools.map(({ server }) => server)} />
        <Choice params={params} name="name" label="Tool" options={tools.map(({ tool }) => tool).sort()} />
        <Choice params={params} name="served" label="Served" options={Object.keys(SERVED_MEANING)} />
      </div>
      {take && <TakeEnding key={take} params={{ cassette, take }} />}
      <div class={call ? "split fill" : "split fill alone"}>
        <div class="column">
          <LongList
            question="calls"
            params={filters}
            rowHeight={38}
            caption={({ total }) => <strong>{counted(total, take ? "exchange" : "call")}</strong>}
            empty={<Empty title="No call matches">Clear a filter, or search for other text.</Empty>}
            row={(row) => (
              <a class="call" {...choosing(`${row.id}`)} aria-current={call === `${row.id}`} data-step="follow">
                <CallLine call={row} withTake={!take} />
              </a>
            )}
          />
        </div>
        {call && <Inspector call={{ cassette, id: Number(call) }} />}
      </div>
    </SearchWords.Provider>
  );
}

export function CallLine({ call, withTake }: { call: CallRow; withTake: boolean }): JSX.Element {
  return (
    <>
      {withTake && <span class="medium muted small wide-only">{call.take}</span>}
      <CallName call={call} />
      <span class="summary grow">
        <Marked text={call.hit ?? call.summary} />
      </span>
      {call.probe && <span class="badge plain wide-only">probe</span>}
      {call.refused && !isMiss(call.served) && <span class="badge fail">error</span>}
      <ServedBadge served={call.served} />
    </>
  );
}

function TakeEnding({ params }: { params: Params }): JSX.Element {
  const { act } = useSession();
  const {
    answer,
    failures = [],
    label,
    labelProblems = [],
    labelTask,
    tasks = [],
  } = useAnswer("take", params).answer ?? {};
  const [chosenTask, setTask] = useState<string>();
  const task = chosenTask ?? labelTask ?? "";
  return (
    <>
      {label !== undefined && (
        <div class="toolbar">
          <Decider
            options={[
              { value: "pass", text: "Did the task", key: "a" },
              { value: "fail", text: "Did not", key: "x" },
            ]}
            chosen={label}
            choose={(value) => act("label", { ...params, task, label: value })}
          />
          {tasks.length > 0 && (
            <select
              aria-label="Its task"
              value={task}
              onChange={({ currentTarget: { value } }) => {
                setTask(value);
                if (label) act("label", { ...params, task: value, label });
              }}
            >
              <option value="">The task that it did best at</option>
              {tasks.map((id) => (
                <option key={id}>{id}</option>
              ))}
            </select>
          )}
          <span class="muted small">A label for "reprise calibrate"</span>
        </div>
      )}
      <Notices notices={[...failures.map((cause) => `The set-up failed: ${cause}`), ...labelProblems]} />
      {answer && (
        <Card title="Final answer">
          <Prose excerpt={answer} />
        </Card>
      )}
    </>
  );
}

function Tools({ params: { cassette } }: { params: Params }): JSX.Element {
  const toolRow = ({ server, tool, effect, by, description, calls }: ToolRow): JSX.Element => (
    <tr key={tool}>
      <th>
        <a href={href("cassette", { cassette, tab: "calls", server, name: tool })} data-step>
          {tool}
        </a>
      </th>
      <td>
        <span class={`badge ${effect === "read" ? "plain" : effect === "unknown" ? "error" : "inconclusive"}`}>
          {effect}
        </span>
      </td>
      <td class="muted wide-only">{by === "nothing" ? "counts as a write" : `by ${by}`}</td>
      <td>{count(calls)}</td>
      <td class="muted wide-only" title={description}>
        {description}
      </td>
    </tr>
  );
  return (
    <Loaded asked={useAnswer("tools", { cassette })}>
      {(tools) => (
        <>
          {tools.length === 0 && <Empty title="No tool was listed or called" />}
          {[...new Set(tools.map(({ server }) => server))].map((server) => {
            const own = tools.filter((tool) => tool.server === server);
            return (
              <Card key={server} title={server} note={counted(own.length, "tool")}>
                <table class="tools">
                  <thead>
                    <tr>
                      <th>Tool</th>
                      <th>Class</th>
                      <th class="wide-only">Why</th>
                      <th>Calls</th>
                      <th class="wide-only">Description</th>
                    </tr>
                  </thead>
                  <tbody>{own.map(toolRow)}</tbody>
                </table>
              </Card>
            );
          })}
        </>
      )}
    </Loaded>
  );
}
