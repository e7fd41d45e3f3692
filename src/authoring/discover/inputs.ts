import { looksSecret } from "../../mcp/secrets/secrets.ts";
import type { Input } from "./registry.ts";

/** Turns what a listing asks its user for into `${env:NAME}`, and keeps count. */
export class Inputs {
  /** The variables that the user must set. */
  readonly needs = new Set<string>();
  /** One of them is a secret. */
  credentials = false;

  /** Undefined for an optional input, which is best left to the server's own default. */
  valueOf(input: Input): string | undefined {
    const { value, name, valueHint, isRequired, isSecret } = input;
    if (value !== undefined) {
      const filled = this.fill(value, input.variables, isSecret);
      // Publishers write "Bearer {key}" without declaring the variable.
      const open = (isSecret || looksSecret(name ?? "")) && /(?<!\$)\{[\w-]+\}/.test(filled);
      return open ? filled.replace(/(?<!\$)\{([\w-]+)\}/g, (_, key: string) => this.#need(key, true)) : filled;
    }
    // Many listings mark a key as secret but forget to mark it as required.
    if (!isRequired && (!isSecret || isRequired === false)) return undefined;
    return (!isSecret && input.default) || this.#need(name ?? valueHint ?? "argument", isSecret);
  }

  fill(template: string, variables: Input["variables"] = {}, secret = false): string {
    return template.replace(/\{([^{}]+)\}/g, (written, name: string) => {
      const variable = Object.hasOwn(variables, name) ? variables[name] : undefined;
      if (!variable) return written;
      return variable.value ?? variable.default ?? this.#need(name, secret || variable.isSecret);
    });
  }

  named(inputs: readonly Input[]): Record<string, string> | undefined {
    const entries = inputs.flatMap((input) => {
      const value = input.name && /^[A-Za-z_][\w-]*$/.test(input.name) ? this.valueOf(input) : undefined;
      return value === undefined ? [] : [[input.name, value]];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  words(inputs: readonly Input[]): string[] {
    return inputs.flatMap((input) => {
      const value = this.valueOf(input);
      if (value === undefined) return [];
      return input.type === "named" && input.name ? [input.name, value] : [value];
    });
  }

  #need(label: string, secret = false): string {
    const name = label.replace(/^-+/, "").replace(/\W/g, "_").toUpperCase();
    this.needs.add(name);
    this.credentials ||= secret || looksSecret(name);
    return `\${env:${name}}`;
  }
}
