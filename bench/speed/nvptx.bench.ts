// The corpus's NVPTX tests as a suite, and single modules of two sizes.
import { largeModules } from "../gpu/large-modules.ts";
import { llcRace } from "../gpu/llc-race.ts";
import type { Benchmark } from "../speed.ts";
import { passingTestsRace } from "../suite-race.ts";

const options = ["-mtriple=nvptx64", "-mcpu=sm_80"];

const benchmark: Benchmark = async function* () {
  yield await passingTestsRace("nvptx", "lit with llc");
  for (const [shape, generate] of Object.entries(largeModules)) {
    for (const lines of [4000, 40_000])
      yield llcRace(`PTX for ${shape}`, "input.ll", await generate(lines, "nvptx"), options);
  }
};

export default benchmark;
