/** The values that `run`'s flags choose from, apart from the code behind them so that `--help` loads none of it. */
export const POOLS = ["gold", "target", "full"] as const;
export type Pool = (typeof POOLS)[number];

export const STRATEGIES = ["random", "hard_neg", "cross_domain", "same_name", "sibling", "stratified"] as const;
export type Strategy = (typeof STRATEGIES)[number];

export const TRANSPORTS = ["http", "stdio"] as const;
export type Transport = (typeof TRANSPORTS)[number];

export const DEFAULT_DISTRACTORS = 8;
export const DEFAULT_MAX_TURNS = 30;
