import t from "tap";
import { largeModules } from "../../bench/compiler/large-modules.ts";
import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";

async function complaintsOf(shape: string, size: number, pipeline: string) {
  const args = ["-disable-output", `-passes=${pipeline}`];
  return String((await runTool(opt, args, { stdin: largeModules[shape](size) })).stderr);
}

t.test("the benchmark's shapes stay valid through the passes", async (t) => {
  for (const shape of Object.keys(largeModules))
    t.equal(await complaintsOf(shape, 100, "function(mem2reg,loop-simplify,lcssa),default<O1>"), "", shape);
});

t.test("5,000 ifs within one region do not overflow the stack", async (t) => {
  t.equal(await complaintsOf("exits to two places", 35_000, "mem2reg,structurizecfg"), "");
});
