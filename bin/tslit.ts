#!/usr/bin/env node
import { main } from "../lit/cli/main.ts";
import { runAsCommand } from "../support/command.ts";

await runAsCommand("tslit", main);
