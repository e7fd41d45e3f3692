import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import type { ModelOptions } from "./model-options.ts";

export interface Usage {
  input: number;
  output: number;
  /** In US dollars. Absent if neither a price was given nor the endpoint reported one. */
  cost?: number;
}

export function addUsage(total: Usage, { input, output, cost }: Usage): void {
  total.input += input;
  total.output += output;
  if (cost !== undefined) total.cost = (total.cost ?? 0) + cost;
}

/** Every request has tokens, so none means that the endpoint did not count them. */
export function hasTokens({ input, output }: Usage): boolean {
  return input + output > 0;
}

export function describeUsage({ input, output, cost }: Usage): string {
  return `${input} tokens in, ${output} out${cost === undefined ? "" : `, $${cost.toFixed(4)}`}`;
}

const PRICE = /^(?:(.+)=)?\s*\$?(\d*\.?\d+)\s*,\s*\$?(\d*\.?\d+)\s*$/;

/** What the models of one command have spent, and the cap on it. */
export class Ledger {
  readonly total: Usage = { input: 0, output: 0 };
  /** By model; the empty name stands for all others. */
  readonly #prices = new Map<string, [input: number, output: number]>();
  readonly #cap: number | undefined;
  #unmetered: string | undefined;

  constructor({ price = [], maxCost }: ModelOptions) {
    for (const text of price) {
      const [, id = "", input, output] = PRICE.exec(text) ?? [];
      if (!input) {
        const message = `--price needs dollars per million tokens in and out, such as 3,15 or ID=3,15. It was "${text}".`;
        throw new RepriseError("usage", message);
      }
      this.#prices.set(id, [Number(input), Number(output)]);
    }
    if (maxCost !== undefined && !(maxCost > 0)) throw new RepriseError("usage", "--max-cost must be above 0.");
    this.#cap = maxCost;
  }

  /** A cap on a model without a price would never be reached. */
  requirePrice(id: string): void {
    if (this.#cap === undefined || this.#prices.has(id) || this.#prices.has("")) return;
    throw new RepriseError("usage", `--max-cost needs the price of "${id}". Add --price IN,OUT.`);
  }

  requireFunds(): void {
    const { cost = 0 } = this.total;
    if (this.#cap === undefined) return;
    if (this.#unmetered !== undefined) {
      const message = `The endpoint of "${this.#unmetered}" reports no token counts, so --max-cost cannot be kept. Leave it out to carry on.`;
      throw new RepriseError("spending-cap", message, EXIT.setup);
    }
    if (cost < this.#cap) return;
    const message = `The spending cap of $${this.#cap} is reached ($${cost.toFixed(4)} spent). Run the command again to carry on.`;
    throw new RepriseError("spending-cap", message, EXIT.setup);
  }

  /** Notes a whole reply that came with no count, after which no one knows what has been spent. */
  noteUnmetered(id: string): void {
    this.#unmetered = id;
  }

  /** Adds one reply. A price that the user gave wins over the cost that the endpoint reported. */
  charge(id: string, reported: Usage): Usage {
    const price = this.#prices.get(id) ?? this.#prices.get("");
    const cost =
      price && hasTokens(reported) ? (reported.input * price[0] + reported.output * price[1]) / 1e6 : reported.cost;
    const usage = { ...reported, cost };
    addUsage(this.total, usage);
    return usage;
  }
}
