#!/usr/bin/env node
import { loadQuick } from "../dist/load-quick.js";

if (!loadQuick().startQuickly(process.argv.slice(2))) await import("../dist/cli.js");
