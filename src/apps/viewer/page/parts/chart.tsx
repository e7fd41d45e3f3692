import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  type PointStyle,
  ScatterController,
  Tooltip,
} from "chart.js";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useSession } from "../state/hooks.ts";
import { go } from "../state/route.ts";
import { Card } from "./states.tsx";

Chart.register(BarController, BarElement, LineController, LineElement, PointElement, ScatterController);
Chart.register(CategoryScale, LinearScale, Legend, Tooltip);

const COLOURS = ["#3b7ddd", "#e08a1e", "#1a9e77", "#c75fa3", "#8a6fe0", "#d6553f", "#4aa8c2", "#8c8c3a"];
const SHAPES: PointStyle[] = ["circle", "rect", "triangle", "rectRot", "crossRot", "star", "cross"];
const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3], [4, 8]];

/** Series differ in shape and dash as well as colour. */
export function seriesStyle(index: number): object {
  const colour = COLOURS[index % COLOURS.length];
  const [pointStyle, borderDash] = [SHAPES[index % SHAPES.length], DASHES[index % DASHES.length]];
  return { borderColor: colour, backgroundColor: colour, pointStyle, borderDash, borderWidth: 2, clip: false };
}

export interface Figure {
  title: string;
  note: string;
  config: ChartConfiguration;
  /** The same figures as a table of links, by series and then by point: for the keyboard, and for a click on the chart. */
  columns: string[];
  series: { name: string; points: ({ text: string; href: string } | undefined)[] }[];
}

export function ChartCard({ figure }: { figure: Figure }): JSX.Element {
  const { title, note, config, columns, series } = figure;
  const canvas = useRef<HTMLCanvasElement>(null);
  const { dark } = useSession();
  useEffect(() => {
    if (!canvas.current) return undefined;
    const style = getComputedStyle(canvas.current);
    const grid = { color: style.getPropertyValue("--line") };
    Chart.defaults.color = style.getPropertyValue("--muted");
    Chart.defaults.font.family = style.fontFamily;
    Chart.defaults.set("scale", { grid, border: grid });
    const chart = new Chart(canvas.current, {
      ...config,
      options: {
        animation: false,
        maintainAspectRatio: false,
        layout: { padding: { top: 8, right: 8 } },
        plugins: { legend: { position: "bottom", labels: { usePointStyle: true, boxHeight: 8 } } },
        ...config.options,
        onHover(_, hits, { canvas: { style } }) {
          style.cursor = hits.length > 0 ? "pointer" : "";
        },
        onClick(_, [hit]) {
          const point = hit && series[hit.datasetIndex]?.points[hit.index];
          // The chart is still handling this event, and leaving the view destroys it.
          if (point) setTimeout(() => go(point.href));
        },
      },
    });
    return () => chart.destroy();
  }, [JSON.stringify(config.data), dark]);
  return (
    <Card title={title} note={note}>
      <div class="chart">
        <canvas ref={canvas} aria-label={`${title}. The table below has the same figures.`} />
      </div>
      <details class="scrolls">
        <summary class="muted small">As a table</summary>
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
            {series.map(({ name, points }) => (
              <tr key={name}>
                <th>{name}</th>
                {points.map((point, index) => (
                  <td key={index}>{point && <a href={point.href}>{point.text}</a>}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </Card>
  );
}
