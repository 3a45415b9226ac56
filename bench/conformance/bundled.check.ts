// The corpus's tests that pass with the bundled tools and no LLVM. They are quick, so none is left out of CI.
import type { Check } from "../conformance.ts";
import { corpusPath } from "../setup.ts";
import { tslitWithBundledTools, verdicts } from "../suite-run.ts";

const folders = ["acceptance", "amdgpu", "clspv", "filecheck", "nvptx", "opt"];

/** `opt` is counted pass by pass. */
function groupOf(test: string): string {
  const parts = test.split("/");
  return parts.slice(0, parts[0] === "opt" ? 2 : 1).join("/");
}

const check: Check = async function* () {
  const paths = folders.map((folder) => corpusPath(`tests/${folder}`));
  const results = [...(await verdicts(tslitWithBundledTools, ["--timeout=120", ...paths]))];
  for (const group of new Set(results.map(([test]) => groupOf(test)).sort())) {
    const members = results.filter(([test]) => groupOf(test) === group);
    const failures = members.filter(([, code]) => code !== "PASS").map(([test, code]) => `${test}: ${code}`);
    yield { name: `bundled tools in ${group}`, total: members.length, failures };
  }
};

export default check;
