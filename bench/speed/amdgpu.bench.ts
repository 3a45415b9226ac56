// The corpus's AMDGPU tests as a suite.
import type { Benchmark } from "../speed.ts";
import { passingTestsRace } from "../suite-race.ts";

const benchmark: Benchmark = async function* () {
  yield await passingTestsRace("amdgpu", "lit with llc");
};

export default benchmark;
