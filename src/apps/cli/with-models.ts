import { describeUsage, Ledger } from "../../eval/model/ledger.ts";
import { type Model, openModel } from "../../eval/model/model.ts";
import type { ModelOptions } from "../../eval/model/model-options.ts";
import { warn } from "../terminal/terminal.ts";

/** Runs a command's work with models that share one spending cap, and says at the end what they used. */
export async function withModels<Result>(
  options: ModelOptions,
  work: (open: (id: string) => Model) => Promise<Result>,
): Promise<Result> {
  const ledger = new Ledger(options);
  const onRetry = (cause: string, delay: number): void =>
    warn(`${cause} Trying again in ${(delay / 1000).toFixed(1)} s.`);
  try {
    return await work((id) => openModel(id, { ...options, onRetry }, ledger));
  } finally {
    if (ledger.total.input > 0) warn(`Models used ${describeUsage(ledger.total)}.`);
  }
}
