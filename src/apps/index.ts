/** The library: a proxy for a test to run its agent against, and the metrics of the verdicts. */
export type { Verdict } from "./check/verdict.ts";
export { type ProxyOptions, type ProxyTake, type ReplayProxy, startProxy, type TakeOptions } from "./harness/proxy.ts";
export { type Metrics, metrics } from "./report/metrics.ts";
export { RepriseError } from "./reprise-error.ts";
