#!/usr/bin/env node
import llc from "../compiler/tools/llc.entry.ts";
import { runAsCommand } from "../support/command.ts";

await runAsCommand("ts-llc", llc);
