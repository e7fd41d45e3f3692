import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: fileURLToPath(new URL("../..", import.meta.url)),
  test: {
    include: ["test/e2e/**/*.test.ts", "test/**/*.slow.test.ts"],
    exclude: ["**/node_modules/**"],
    testTimeout: 900_000,
    hookTimeout: 900_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000 } },
    globalSetup: "test/support/global-setup.ts",
    maxWorkers: 2,
  },
});
