import t from "tap";
import { defaultDataLayout } from "../../compiler/targets/default-data-layout.ts";
import { normaliseTriple, parseTriple } from "../../compiler/targets/triple.ts";

t.test("triples are normalised as -mtriple does", async (t) => {
  for (const [written, normal] of [
    ["x86_64-linux", "x86_64-unknown-linux"],
    ["linux-x86_64", "x86_64-unknown-linux"],
    ["amdgcn--amdhsa", "amdgcn-unknown-amdhsa"],
    ["arm-none-eabi", "arm-unknown-none-eabi"],
    ["x86_64-acme-linux", "x86_64-acme-linux"],
    ["x86_64-win32", "x86_64-unknown-windows-msvc"],
    ["i686-pc-cygwin", "i686-pc-windows-cygnus"],
    ["i686-darwin-macosx10.7", "i686-darwin-macosx10.7"],
    ["nvptx64", "nvptx64"],
  ])
    t.equal(normaliseTriple(written), normal);
});

t.test("the default layout follows the system and the environment", async (t) => {
  const layout = (triple) => defaultDataLayout(parseTriple(triple));
  t.match(layout("arm64-apple-ios17"), /^e-m:o-/);
  t.match(layout("x86_64-pc-windows-msvc"), /^e-m:w-/);
  t.match(layout("x86_64-pc-linux-gnux32"), /^e-m:e-p:32:32-/);
  t.match(layout("armebv7-unknown-linux"), /^E-/);
  t.equal(layout("abacus"), undefined);
});
