#!/usr/bin/env node
import opt from "../compiler/tools/opt.entry.ts";
import { runCompilerCommand } from "../compiler/tools/command.ts";

await runCompilerCommand("ts-opt", opt);
