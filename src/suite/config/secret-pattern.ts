/** One of `redact.patterns`. It may start with flags such as `(?i)`, as the patterns in tasks may. */
export function secretPattern(source: string): RegExp {
  const [prefix = "", flags] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  return new RegExp(source.slice(prefix.length), flags);
}
