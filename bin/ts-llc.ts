#!/usr/bin/env node
import llc from "../compiler/tools/llc.entry.ts";
import { runCompilerCommand } from "../compiler/tools/command.ts";

await runCompilerCommand("ts-llc", llc);
