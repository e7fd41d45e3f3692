import { join } from "node:path";
import { PACKAGE_ROOT } from "../../base/package-root.ts";

export const STARTER_FOLDER: string = join(PACKAGE_ROOT, "cassettes", "starter");
