/** Programs branch on these, so a released code is never renamed. */
// biome-ignore format: One code to a line would fill four screens.
export type ErrorCode =
  | "attempt-invalid" | "bad-document" | "bad-encoding" | "bad-header" | "bad-key" | "bad-labels" | "bad-login"
  | "bad-request" | "bad-syntax" | "bad-table" | "bad-url" | "bad-wrap-note" | "cannot-listen" | "cannot-read"
  | "cannot-start" | "cannot-write" | "cassette-changed" | "cassette-damaged" | "cassette-denied" | "cassette-empty"
  | "cassette-foreign" | "cassette-locked" | "cassette-missing" | "cassette-newer" | "config-differs" | "disk-full"
  | "distill-failed" | "download-failed" | "file-changed" | "half-redacted" | "import-empty" | "import-foreign"
  | "import-newer" | "insecure-login" | "interrupted" | "journal-damaged" | "judgments-damaged" | "login-busy"
  | "login-expired" | "login-failed" | "model-failed" | "model-key-missing" | "model-reply" | "model-unusable"
  | "no-category" | "no-labels" | "no-names" | "no-servers" | "no-tasks" | "not-a-suite" | "not-found"
  | "nothing-surveyed" | "nothing-to-distill" | "nothing-to-score" | "out-exists" | "output-exists" | "pack-damaged"
  | "pack-empty" | "pack-foreign" | "pack-limit" | "pack-link" | "pack-name" | "pack-newer" | "pack-signer"
  | "pack-sha256" | "pack-url" | "path-missing" | "path-unknown" | "port" | "port-in-use" | "read-only" | "redact-breaks-tasks"
  | "redact-running" | "reference-failed" | "registry-failed" | "run-changed" | "run-damaged" | "run-foreign"
  | "run-locked" | "run-missing" | "run-newer" | "run-repeated" | "sandbox-copy" | "sandbox-folder"
  | "sandbox-local" | "state-limit" | "state-unreadable"
  | "sandbox-server" | "sandbox-setup" | "sandbox-teardown" | "secret-found" | "server-failed" | "server-missing"
  | "server-name" | "server-timeout" | "server-unreachable" | "shard-repeated" | "spending-cap" | "stage-closed"
  | "suite-exists" | "suite-locked" | "suite-missing" | "take-conflict" | "take-ended" | "take-exists" | "take-live"
  | "take-missing" | "take-name" | "take-not-live" | "task-exists" | "task-invalid" | "task-missing"
  | "task-unrecorded" | "too-new" | "tree-ids" | "tree-sample" | "tree-too-large" | "untrusted" | "usage"
  | "variable-unset" | "baseline-missing" | "bad-baseline" | "capture-failed";
