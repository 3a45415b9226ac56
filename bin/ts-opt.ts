#!/usr/bin/env node
import opt from "../compiler/tools/opt.entry.ts";
import { runAsCommand } from "../support/command.ts";

await runAsCommand("ts-opt", opt);
