import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { llvmTool, ourCommand, scratchFolder } from "../setup.ts";
import type { Race } from "../speed.ts";

/** Both commands compile one file, whose name says whether it is IR or MIR. */
export function llcRace(title: string, fileName: string, text: string, options: readonly string[]): Race {
  const path = join(scratchFolder(), fileName);
  writeFileSync(path, text);
  const args = [...options, path, "-o", "/dev/null"];
  const lines = text.split("\n").length;
  return {
    name: `${title} (${lines} lines)`,
    peerName: "llc",
    async peer() {
      await execa(llvmTool("llc"), args, { stdin: "ignore" });
    },
    async ours() {
      const start = performance.now();
      await execa(ourCommand("ts-llc"), args, { stdin: "ignore" });
      return `${((1000 * (performance.now() - start)) / lines).toFixed(0)} µs a line`;
    },
  };
}
