import type { TakeEvent } from "../../cassette/records.ts";

/**
 * The outcome of a command probe, as the log holds it. A probe without one is unknown. A tool probe needs no event: it
 * is an exchange on a connection whose role is `probe`, and the checker applies the predicate itself.
 */
export interface ProbeEvent extends TakeEvent {
  type: "probe";
  checkpoint_id: string;
  /** As the task writes it, with `${workdir}` unexpanded. */
  command: string[];
  /** Null if it could not start, timed out or was signalled. */
  exit_code: number | null;
  /** Why it gave no outcome, such as "timed out after 300 s". This makes the verdict `error`, whatever the exit code. */
  failure?: string;
  /** The end of what it printed. */
  output?: string;
  /** The take of the cassette whose outcome was reused. */
  reused_from?: string;
}

export function isProbeEvent(event: TakeEvent): event is ProbeEvent {
  return event.type === "probe";
}

/** Why a probe says nothing about the agent, if so. A shell exits 126 or 127 when it cannot run a command. */
export function probeFailure({ failure, exit_code }: ProbeEvent): string | undefined {
  if (failure !== undefined || exit_code === null) return failure?.replace(/\.$/, "") ?? "did not finish";
  return exit_code === 126 || exit_code === 127 ? `exited ${exit_code}, so its command could not be run` : undefined;
}
