#!/usr/bin/env node
import clspvOpt from "../compiler/tools/clspv-opt.entry.ts";
import { runCompilerCommand } from "../compiler/tools/command.ts";

await runCompilerCommand("ts-clspv-opt", clspvOpt);
