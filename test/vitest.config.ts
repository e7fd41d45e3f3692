import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: fileURLToPath(new URL("..", import.meta.url)),
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/e2e/**", "**/*.slow.test.ts", "**/node_modules/**"],
    // No test measures time. These only end one that hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000 } },
    globalSetup: "test/support/global-setup.ts",
    maxWorkers: 2,
  },
});
