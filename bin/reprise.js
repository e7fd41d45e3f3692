#!/usr/bin/env node
import { createRequire } from "node:module";

const { startQuickly } = createRequire(import.meta.url)("../dist/quick.cjs");

if (!startQuickly(process.argv.slice(2))) await import("../dist/cli.js");
