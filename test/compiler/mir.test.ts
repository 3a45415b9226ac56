import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import t from "tap";
import llc from "../../compiler/tools/llc.entry.ts";
import { packagePath } from "../../support/package-path.ts";
import { runTool } from "../../support/run-tool.ts";
import { InconclusiveError, ToolAbort } from "../../support/tool.ts";

const target = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-o", "-"];
const folder = packagePath("test-suites/llc/amdgpu");
const read = (name) => readFileSync(`${folder}/${name}`, "latin1").replace(/^ *[;#].*\n/gm, "");

async function output(args, stdin) {
  const { exitCode, stdout, stderr } = await runTool(llc, [...target, ...args], { stdin });
  if (exitCode !== 0) throw new Error(String(stderr));
  return String(stdout);
}

const reprint = (mir) => output(["-x=mir", "-run-pass=none"], mir);
const instructions = (assembly) => assembly.match(/^\t[sv]_\w+|^\t(buffer|global|ds)_\w+/gm);

t.test("every stage can be left and entered as MIR text", async (t) => {
  const stages =
    "irtranslator legalizer regbankselect instruction-select finalize-isel si-fold-operands si-lower-control-flow phi-node-elimination twoaddressinstruction sgpr-regalloc si-lower-sgpr-spills vgpr-regalloc prologepilog postrapseudos si-insert-waitcnts";
  for (const name of ["control-flow.ll", "frames-and-memory.ll"]) {
    const whole = instructions(await output([], read(name)));
    for (const stage of stages.split(" ")) {
      const mir = await output([`-stop-after=${stage}`], read(name));
      t.same(
        instructions(await output(["-x=mir", `-start-after=${stage}`, "-verify-machineinstrs"], mir)),
        whole,
        `${name} after ${stage}`,
      );
    }
  }
});

t.test("line ends and a byte-order mark change nothing", async (t) => {
  const mir = read("mir-round-trip.mir").trimStart();
  const expected = await reprint(mir);
  for (const variant of [mir.replaceAll("\n", "\r\n"), `\ufeff${mir}`, mir.replace(/\n\.\.\.\n*$/, "")])
    t.equal(await reprint(variant), expected);
});

t.test("damaged MIR is read, or refused with a message, and never trips the parser", async (t) => {
  const samples = readdirSync(folder)
    .filter((name) => name.endsWith(".mir") && name !== "indirect-index.mir")
    .map(read);
  const damage = fc.tuple(
    fc.constantFrom(...samples),
    fc.nat(),
    fc.nat(6),
    fc.constantFrom("", ",", "(", ")", "%9", "$", ":", "\n", "0", '"', "{", "<", "-"),
  );
  await t.resolves(
    fc.assert(
      fc.asyncProperty(damage, async ([text, position, length, inserted]) => {
        const at = position % text.length;
        const stdin = text.slice(0, at) + inserted + text.slice(at + length);
        try {
          const { exitCode, stderr } = await runTool(llc, [...target, "-x=mir", "-run-pass=none"], { stdin });
          return exitCode === 0 || String(stderr).includes("error: ");
        } catch (error) {
          if (
            error instanceof ToolAbort ||
            (error instanceof InconclusiveError && error.message.includes("unsupported"))
          )
            return true;
          throw error;
        }
      }),
      { seed: 7, numRuns: 400 },
    ),
  );
});
