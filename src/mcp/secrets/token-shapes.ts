/** Kinds of token that their issuers made recognisable, as regular expressions. */
export const TOKEN_SHAPES: Readonly<Record<string, string>> = {
  "github-token": String.raw`gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}`,
  "gitlab-token": String.raw`glpat-[\w-]{20,}`,
  "api-key": String.raw`sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})`,
  "stripe-key": "[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
  "slack-token": "xox[abeprs]-[A-Za-z0-9-]{10,}",
  "aws-key": "A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9+/])",
  "google-key": String.raw`AIza[\w-]{35}(?![\w+/-])`,
  "npm-token": "npm_[A-Za-z0-9]{36}",
  "notion-token": "ntn_[A-Za-z0-9]{40,}",
  "huggingface-token": "hf_[A-Za-z0-9]{30,}",
  // Without a bound on the header, a long run of would-be starts takes quadratic time.
  jwt: String.raw`eyJ[\w-]{8,2048}\.eyJ[\w-]{8,}\.[\w-]{8,}`,
  "private-key": String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=:,\\-]{16,16384}?-----END [A-Z ]*PRIVATE KEY-----`,
};

/** A token starts a word, where an escape such as `\n` or `%20` counts as a space. Each kind is a group of its own. */
export const TOKENS: RegExp = new RegExp(
  String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-Fa-f]{2})(?:${Object.values(TOKEN_SHAPES)
    .map((shape) => `(${shape})`)
    .join("|")})`,
  "g",
);

export function holdsToken(text: string): boolean {
  return text.search(TOKENS) !== -1;
}
