import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Parser } from "tap-parser";
import { suiteWith } from "../runner/helpers.ts";

/** Text that means something to one format or another. */
export const tricky =
  "]]> </script><script>document.title='taken'</script> <!-- & \x01\x1b[31m\n::error::forged\nnot ok 99\n...\n\n# heading";
const trickyName = "a,b:%0A <img src=x> & 'q\" # SKIP\nok 7 {.test";

/** One test for each way to end. */
export function mixedSuite() {
  return suiteWith({
    "check.test": "RUN: echo apple | FileCheck %s\nCHECK: pear\n",
    "flaky.test":
      "ALLOW_RETRIES: 1\nRUN: sh -c 'test -e %t && rm %t || { touch %t; echo first-$((1+1)); exit 1; }'\n",
    "pass.test": "RUN: true\n",
    "skip.test": "REQUIRES: wings\nRUN: false\n",
    "sub/long.test": "RUN: sh -c 'seq 400000; exit 1'\n",
    "xfail.test": "XFAIL: *\nRUN: false\n",
    "bash/tricky.txt": tricky,
    [`bash/${trickyName}`]: "RUN: true\nRUN: cat %S/tricky.txt && false\n",
    "tslit.config.ts":
      'export default { name: "demo", suffixes: [".test"], folders: { bash: { shell: "bash" } } };',
  });
}

export const reader = (folder: string) => (name: string) => readFileSync(join(folder, name), "utf8");

export function parseTap(text: string) {
  const events = Parser.parse(text, { strict: true });
  const of = (kind: string) => events.filter(([name]) => name === kind).map(([, value]) => value);
  return { points: of("assert"), extra: of("extra"), final: of("complete")[0] };
}
