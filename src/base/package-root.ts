import { fileURLToPath } from "node:url";

/** This file and the bundle's chunks both lie one folder below it. */
export const PACKAGE_ROOT: string = fileURLToPath(new URL("..", import.meta.url));
