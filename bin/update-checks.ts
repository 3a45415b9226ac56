#!/usr/bin/env node
import { main } from "../lit/update-checks/command.ts";
import { runAsCommand } from "../support/command.ts";

await runAsCommand("update-checks", main);
