import { corpusPath } from "./setup.ts";
import type { Race } from "./speed.ts";
import { lit, runPassing, tslitWithBundledTools, verdicts } from "./suite-run.ts";

/** The tests of a corpus folder that pass with the bundled tools, against lit with LLVM's. */
export async function passingTestsRace(folder: string, peerName: string): Promise<Race> {
  const results = await verdicts(tslitWithBundledTools, [corpusPath(`tests/${folder}`)]);
  const passing = [...results]
    .filter(([, code]) => code === "PASS")
    .map(([test]) => corpusPath(`tests/${test}`));
  return {
    name: `the ${passing.length} passing tests of ${folder}/`,
    peerName,
    ours: () => runPassing(tslitWithBundledTools, passing),
    peer: () => runPassing(lit, passing),
  };
}
