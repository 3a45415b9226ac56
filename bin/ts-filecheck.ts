#!/usr/bin/env node
import { basename } from "node:path";
import { fileCheckTool } from "../filecheck/tool.ts";
import { runAsCommand } from "../support/command.ts";

// Called through a link named FileCheck, the messages use that name.
void runAsCommand(basename(process.argv[1], ".cjs"), fileCheckTool);
