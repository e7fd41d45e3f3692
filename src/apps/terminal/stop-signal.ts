import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Aborted by the first SIGINT, SIGTERM or SIGHUP, so that a command can clear up; its `reason` is the signal's name.
 * Any later one calls `again`, which by default ends the process.
 */
export function stopSignal(again = (name: NodeJS.Signals): void => process.exit(exitCodeFor(name))): AbortSignal {
  const stop = new AbortController();
  for (const name of SIGNALS) process.on(name, () => (stop.signal.aborted ? again(name) : stop.abort(name)));
  return stop.signal;
}

/** As a shell reports a process that the signal ended. */
export function exitCodeFor(name: NodeJS.Signals): number {
  return 128 + constants.signals[name];
}
