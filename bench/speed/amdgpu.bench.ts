// The corpus's AMDGPU tests as a suite, and single modules of two sizes: to assembly, to MIR and from MIR.
import { outputOf } from "../gpu/attempts.ts";
import llc from "../../compiler/tools/llc.entry.ts";
import { largeModules } from "../gpu/large-modules.ts";
import { llcRace } from "../gpu/llc-race.ts";
import type { Benchmark } from "../speed.ts";
import { passingTestsRace } from "../suite-race.ts";

const target = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a"];
const translating = [...target, "-global-isel", "-stop-after=irtranslator"];

const benchmark: Benchmark = async function* () {
  yield await passingTestsRace("amdgpu", "lit with llc");
  for (const [shape, generate] of Object.entries(largeModules)) {
    // A larger switch would need branches over more than 128 KiB, which are refused.
    for (const lines of shape === "one switch" ? [150, 1500] : [500, 5000])
      yield llcRace(`Assembly for ${shape}`, "input.ll", await generate(lines, "amdgpu"), target);
  }
  for (const lines of [4000, 40_000]) {
    const ir = await largeModules["many kernels"](lines, "amdgpu");
    yield llcRace("MIR for many kernels", "input.ll", ir, translating);
    const mir = await outputOf(llc, translating, ir);
    yield llcRace("Reading and printing MIR", "input.mir", mir, [...target, "-run-pass=none"]);
  }
};

export default benchmark;
