/** The library: a proxy for a test to run its agent against, and the metrics of the verdicts. */

export { RepriseError } from "../base/reprise-error.ts";
export {
  type ProxyOptions,
  type ProxyTake,
  type ReplayProxy,
  startProxy,
  type TakeOptions,
} from "../eval/harness/proxy.ts";
export { type Metrics, metrics } from "../eval/report/metrics.ts";
export type { Verdict } from "../scoring/check/verdict.ts";
