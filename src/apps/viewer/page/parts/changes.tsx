import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, counted } from "../../../../eval/report/figures.ts";
import type { CommitList, FileDiff, RowTable, ShownChanges } from "../../api/outcome.ts";

const LINES_AT_FIRST = 16;
const SIDES: Record<string, string> = { "+": "added", "-": "removed" };

export function Changes({ changes: { groups, more } }: { changes: ShownChanges }): JSX.Element {
  return (
    <>
      {groups.map((group, index) => {
        if (group.form === "diff") return <Diff key={group.target} diff={group} />;
        return group.form === "rows" ? <Rows key={index} table={group} /> : <Commits key={index} list={group} />;
      })}
      {more > 0 && <p class="muted small">And {count(more)} more. "reprise show --changes" lists them all.</p>}
    </>
  );
}

function Diff({ diff: { op, target, from, lines, moreLines } }: { diff: FileDiff }): JSX.Element {
  const [shown, setShown] = useState(LINES_AT_FIRST);
  return (
    <figure class="change">
      <figcaption>
        {op} <code>{from ? `${from} → ${target}` : target}</code>
      </figcaption>
      {lines.length > 0 && (
        <pre class="diff">
          {lines.slice(0, shown).map((line, index) => (
            <div key={index} class={SIDES[line.charAt(0)]}>
              {line.charAt(0).replace("-", "−")} {line.slice(1)}
            </div>
          ))}
        </pre>
      )}
      {lines.length > shown ? (
        <button type="button" class="inline" onClick={() => setShown(lines.length)}>
          Show more of {counted(lines.length + moreLines, "line")}
        </button>
      ) : (
        moreLines > 0 && (
          <p class="muted small">{counted(moreLines, "more line")} are in "reprise show --changes --json".</p>
        )
      )}
    </figure>
  );
}

function Rows({ table: { place, columns, rows } }: { table: RowTable }): JSX.Element {
  return (
    <figure class="change">
      <figcaption>
        rows of <code>{place}</code>
      </figcaption>
      <div class="scrolls">
        <table>
          <thead>
            <tr>
              <td />
              {columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ key, op, cells }) => (
              <tr key={key} class={op}>
                <th>
                  {op} {key}
                </th>
                {cells.map(({ value, was }, index) => (
                  <td key={index}>
                    {was === undefined ? (
                      value
                    ) : (
                      <>
                        <del class="removed">{was}</del> → <ins class="added">{value}</ins>
                      </>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}

function Commits({ list: { place, commits } }: { list: CommitList }): JSX.Element {
  return (
    <figure class="change">
      <figcaption>
        {counted(commits.length, "commit")} in <code>{place}</code>
      </figcaption>
      <ul class="commits">
        {commits.map(({ hash, message, files }, index) => (
          <li key={index}>
            <code class="muted">{hash}</code> {message}
            <div class="muted small">{files.join(", ")}</div>
          </li>
        ))}
      </ul>
    </figure>
  );
}
