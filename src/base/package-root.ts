import { fileURLToPath } from "node:url";

/** This file lies two folders below the package's root, and the bundle's chunks lie one folder below it. */
export const PACKAGE_ROOT: string = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../.." : "..", import.meta.url),
);
