import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BARE_ENV } from "../../support/cli.ts";
import { ROOT, scratch } from "../../support/paths.ts";
import { shell } from "../gate/project.ts";
import { copyOfCheckout } from "../installation.ts";
import { blocksOf, reader } from "./reader.ts";

const [install, ...uses] = blocksOf("README.md");

test("the README's commands for a fresh clone work", async () => {
  const [clone, prefix] = [await copyOfCheckout(), scratch()];
  symlinkSync(join(ROOT, "node_modules"), join(clone, "node_modules"));
  // The clone shares this checkout's packages, so npm must run no package's own scripts.
  const env = {
    ...BARE_ENV,
    HOME: scratch(),
    npm_config_prefix: prefix,
    npm_config_ignore_scripts: "true",
    npm_config_offline: "true",
  };
  // One file of tests shows that the command works.
  const { code, output } = await shell(install.text.replace("npm test", "npm test -- test/layers.test.ts"), clone, env);
  expect(code, output).toBe(0);
  expect(realpathSync(join(prefix, "bin/reprise"))).toBe(join(clone, "bin/reprise.js"));
});

test("the README's quick start gives a gate that an extra write turns red", async () => {
  const user = reader();
  user.withShop();
  const refund = ["db__execute", { sql: "UPDATE orders SET status = 'refunded' WHERE id = 1003" }];
  user.plan([refund]);
  await user.follow(uses);
  user.plan([refund, ["db__execute", { sql: "DELETE FROM orders WHERE id = 1002" }]]);
  expect(await user.type(`${/^reprise run my-suite.*/m.exec(uses[0].text)} -k 1`, 1)).toContain("orders/1002");
});
