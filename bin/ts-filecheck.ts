#!/usr/bin/env node
import { fileCheckTool } from "../filecheck/tool.ts";
import { runAsCommand } from "../support/command.ts";

// Tests match LLVM's name for the command in its messages.
await runAsCommand("FileCheck", fileCheckTool);
