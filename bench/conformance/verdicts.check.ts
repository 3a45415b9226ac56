// With LLVM's compilers, tslit gives each corpus test the verdict that lit gives it.
import type { Check } from "../conformance.ts";
import { corpusTests, lit, tslit, verdicts } from "../suite-run.ts";

const smallFolders = ["acceptance", "filecheck", "clspv"];
const largeFolders = ["ir", "opt", "nvptx", "amdgpu", "opt-more", "amdgpu-more", "x86", "mlir"];
const sampleStride = 8;

const check: Check = async function* ({ sample }) {
  for (const folder of [...smallFolders, ...largeFolders]) {
    const stride = sample && largeFolders.includes(folder) ? sampleStride : 1;
    const tests = corpusTests(folder).filter((_, index) => index % stride === 0);
    const expected = await verdicts(lit, tests);
    const actual = await verdicts(tslit, tests);
    const failures = [...expected]
      .filter(([name, code]) => actual.get(name) !== code)
      .map(([name, code]) => `${name}: ${actual.get(name)}, where lit says ${code}`);
    yield { name: `lit's verdict in ${folder}`, total: expected.size, failures };
  }
};

export default check;
