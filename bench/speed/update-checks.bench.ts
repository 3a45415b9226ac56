import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { corpusPath } from "../setup.ts";
import type { Benchmark } from "../speed.ts";
import { lit, runPassing } from "../suite-run.ts";
import { copyOfUpdates, unlikeAfter, updateChecks, updateNames } from "../updates.ts";

const benchmark: Benchmark = async function* () {
  const names = updateNames();
  const after = copyOfUpdates("after", names);
  copyFileSync(corpusPath("tests/lit.cfg.py"), join(after, "lit.cfg.py"));
  let folder = "";
  yield {
    name: `Updating and verifying ${names.length} files, against only running them`,
    peerName: "lit",
    prepare() {
      folder = copyOfUpdates("before", names);
    },
    async ours() {
      const said = await updateChecks([folder]);
      if (unlikeAfter(folder, names).length > 0) throw new Error(`update-checks wrote other bytes:\n${said}`);
    },
    peer: () => runPassing(lit, [after]),
  };
};

export default benchmark;
