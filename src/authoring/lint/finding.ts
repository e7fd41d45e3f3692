export interface Finding {
  level: "error" | "warning";
  /** Stable and kebab-case, for programs to branch on. */
  code: string;
  message: string;
  /** The field of the task that it is about. */
  path: (string | number)[];
}

export function error(code: string, path: Finding["path"], message: string): Finding {
  return { level: "error", code, message, path };
}

export function warning(code: string, path: Finding["path"], message: string): Finding {
  return { level: "warning", code, message, path };
}
