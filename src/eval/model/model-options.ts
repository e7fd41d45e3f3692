export interface ModelOptions {
  baseUrl?: string;
  /** Each is `IN,OUT` or `ID=IN,OUT`, in US dollars per million tokens. */
  price?: readonly string[];
  /** In US dollars, for all the models of one command together. */
  maxCost?: number;
  maxTokens?: number;
  /** How hard the model reasons, in its provider's own word, such as `low`. */
  effort?: string;
  /** Where keys and default endpoints are read. The default is this process's environment. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Told why a request is about to be sent again, and after how long. */
  onRetry?(cause: string, delayMs: number): void;
}
