// Reading and verifying a module against the same at a tenth of the size. A ratio below 0.1 would be worse than linear.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { largeMetadata } from "../compiler/large-metadata.ts";
import { scratchFolder } from "../setup.ts";
import type { Benchmark } from "../speed.ts";

const size = 40_000;
const scratch = scratchFolder();

function reading(shape: string, count: number): () => Promise<void> {
  const file = join(scratch, `${count}.ll`);
  writeFileSync(file, largeMetadata[shape](count));
  return async () => {
    const { exitCode, stderr } = await runTool(opt, ["-disable-output", file]);
    if (exitCode !== 0) throw new Error(String(stderr));
  };
}

const benchmark: Benchmark = async function* () {
  for (const shape of Object.keys(largeMetadata))
    yield {
      name: `${size.toLocaleString("en")} ${shape}`,
      peerName: "a tenth of them",
      ours: reading(shape, size),
      peer: reading(shape, size / 10),
    };
};

export default benchmark;
