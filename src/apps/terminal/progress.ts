import type { RunObserver } from "../../eval/harness/run-suite.ts";
import type { Attempt } from "../../eval/run/run-format.ts";

const REDRAW_MS = 100;
/** In a CI log, a line this often shows that the run is alive. */
const LINE_MS = 30_000;
const BAR_WIDTH = 24;
const CAUSES_SHOWN = 5;

export interface ProgressStream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** A bar with an estimate on a terminal, and a line now and then elsewhere. */
export class Progress implements RunObserver {
  readonly #stream: ProgressStream;
  readonly #warn: (text: string) => void;
  readonly #now: () => number;
  readonly #redraws: boolean;
  readonly #verdicts = { pass: 0, fail: 0, inconclusive: 0, error: 0 };
  readonly #causes = new Set<string>();
  #due = 0;
  #done = 0;
  #started = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(stream: ProgressStream, warn: (text: string) => void, now: () => number = Date.now) {
    this.#stream = stream;
    this.#warn = warn;
    this.#now = now;
    this.#redraws = stream.isTTY === true && process.env.TERM !== "dumb";
  }

  begin({ due, kept, reruns }: Parameters<RunObserver["begin"]>[0]): void {
    this.#due = due;
    this.#started = this.#now();
    if (kept + reruns > 0) {
      const again = reruns > 0 ? `, ${reruns} of them again because they had a gap and the cassette has grown` : "";
      this.say(`Resuming: ${kept} of ${kept + due} attempts are finished; ${due} to run${again}.`);
    }
    const show = (): unknown => this.#stream.write(this.#redraws ? `\r${this.#bar()}\u001b[K` : `${this.line()}\n`);
    this.#timer = setInterval(show, this.#redraws ? REDRAW_MS : LINE_MS).unref();
  }

  attempted({ verdict, take, error = "" }: Attempt): void {
    this.#done++;
    this.#verdicts[verdict]++;
    if (verdict !== "error" || this.#causes.has(error) || this.#causes.size === CAUSES_SHOWN) return;
    this.#causes.add(error);
    this.say(`${take}: ${error}`);
  }

  /** A diagnostic, on a line of its own. */
  say(text: string): void {
    this.#erase();
    this.#warn(text);
  }

  end(): void {
    this.#erase();
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  line(): string {
    const counts = Object.entries(this.#verdicts).flatMap(([name, count]) => (count > 0 ? [`${count} ${name}`] : []));
    const left = ((this.#now() - this.#started) / this.#done) * (this.#due - this.#done);
    const estimate = this.#done > 0 && this.#done < this.#due ? [`about ${duration(left)} left`] : [];
    return [`${this.#done}/${this.#due} attempts`, ...counts, ...estimate].join(", ");
  }

  #bar(): string {
    const filled = "#".repeat(Math.floor((this.#done / Math.max(1, this.#due)) * BAR_WIDTH));
    return `[${filled.padEnd(BAR_WIDTH)}] ${this.line()}`.slice(0, (this.#stream.columns || 80) - 1);
  }

  #erase(): void {
    if (this.#redraws && this.#timer) this.#stream.write("\r\u001b[K");
  }
}

function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
