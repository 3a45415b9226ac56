// What `not opt` must never take for an expected failure.
import t from "tap";
import { functionPass, UnsupportedError } from "../../compiler/passes/pass.ts";
import { createOptTool } from "../../compiler/tools/opt-driver.ts";
import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { InconclusiveError } from "../../support/tool.ts";

const program = "\ndefine void @f() {\n  ret void\n}\n";

async function inconclusive(tool, args: string[], stdin: string | Buffer = program) {
  const outcome = await runTool(tool, args, { name: "opt", stdin }).catch((error) => error);
  return outcome instanceof InconclusiveError ? outcome.message : "a verdict";
}

function withPass(run) {
  const pass = functionPass({
    name: "mine",
    title: "MinePass",
    summary: "",
    load: async () => ({ default: run }),
  });
  return inconclusive(createOptTool({ overview: "", passes: [pass] }), ["-passes=mine"]);
}

t.match(
  await inconclusive(opt, ["-passes=loop-vectorize"]),
  /^opt: error: unsupported: the pass 'loop-vectorize'/,
);
t.match(await inconclusive(opt, ["-passes=cgscc(inline)"]), /unsupported: the pass 'cgscc'/);
t.match(await inconclusive(opt, ["-passes=require<memdep>"]), /unsupported: the analysis 'memdep'/);
t.match(await inconclusive(opt, ["-inline-threshold=4"]), /unsupported: the option '-inline-threshold'/);
t.match(
  await inconclusive(opt, [], Buffer.from("4243c0de3514", "hex")),
  /^opt: <stdin>: error: unsupported: .*llvm-dis/,
);

t.equal(
  await inconclusive(opt, [], Buffer.alloc(200_000_001)),
  "opt: <stdin>: error: unsupported: an input of more than 200 MB",
);

t.equal(
  await withPass((fn) => {
    throw new UnsupportedError("a return", fn.entry.terminator);
  }),
  "opt: <stdin>:3:3: error: unsupported in pass 'mine' on @f: a return",
);
const endless = () => 1 + endless();
t.match(
  await withPass(endless),
  /^opt: <stdin>:2:\d+: error: internal error in pass 'mine' on @f: Maximum call stack size exceeded$/,
);
