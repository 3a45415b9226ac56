#!/usr/bin/env node
import clspvOpt from "../compiler/tools/clspv-opt.entry.ts";
import { runAsCommand } from "../support/command.ts";

await runAsCommand("ts-clspv-opt", clspvOpt);
