// The intrinsics that are one instruction each, from templates.tsv, which scripts/generate-ptx-templates.ts writes.
// Its rows have these columns:
//   the name without `llvm.nvvm.`; the immediate arguments that choose this row, as `index=value`;
//   the processors (`80+`, a list, or `unsynchronised`); the first version of PTX;
//   masks of the arguments that may be immediates alone, and together; the text, with $r0 and $a0 or $a0_1.
import type { Node } from "../../../../codegen/graph/node.ts";
import type { CallInstruction } from "../../../../ir/instructions/calls.ts";
import { TableFile } from "../../../../ir/table-file.ts";
import { UnsupportedError } from "../../../../passes/pass.ts";
import { Space, versionText, type Subtarget } from "../../subtarget.ts";

const table = new TableFile("targets/nvptx/tables/templates");
const knownRows = new Map<string, string[][]>();

function rowsOf(name: string): string[][] {
  if (!knownRows.has(name)) knownRows.set(name, table.rowsOf(name));
  return knownRows.get(name)!;
}

function requireSubtarget(
  call: CallInstruction,
  processors: string,
  ptx: number,
  subtarget: Subtarget,
): void {
  const what = `the intrinsic ${call.callee.name}`;
  if (processors.endsWith("+")) return subtarget.require(Number.parseInt(processors), ptx, what, call);
  if (processors === "unsynchronised") {
    if (subtarget.sm >= 30 && !subtarget.has(70, 64)) return;
    throw new UnsupportedError(`${what}, which needs sm_30, and from sm_70 on a PTX before 6.4`, call);
  }
  if (processors.split(",").includes(subtarget.processor) && subtarget.ptx >= ptx) return;
  throw new UnsupportedError(
    `${what}, which needs PTX ${versionText(ptx)} and one of sm_${processors.replaceAll(",", ", sm_")}`,
    call,
  );
}

/** The call's instruction. `registersOf` splits an argument into its registers. */
export function templateFor(
  call: CallInstruction,
  args: readonly Node[],
  subtarget: Subtarget,
  registersOf: (value: Node) => Node[],
): { text: string; operands: Node[] } | undefined {
  const holds = (condition: string): boolean =>
    args[Number.parseInt(condition)].is(BigInt(condition.split("=")[1]));
  const row = rowsOf(call.callee.name.slice("llvm.nvvm.".length)).find(
    ([conditions]) => conditions === "" || conditions.split(" ").every(holds),
  );
  if (!row) return undefined;
  const [, processors, ptx, masks, escaped] = row;
  requireSubtarget(call, processors, Number(ptx), subtarget);

  const [alone, together] = masks.split(" ").map(Number);
  const isOnlyConstant =
    args.filter(({ op }, index) => op === "constant" && alone & (2 ** index)).length <= 1;
  const parts = args.map(registersOf);
  const operands: Node[] = [];
  let text = (JSON.parse(`"${escaped}"`) as string).replaceAll("$r", "$d");
  text = text.replace(/(\[?)\$a(\d+)(?:_(\d+))?/g, (_, bracket: string, argument: string, lane = "0") => {
    const index = Number(argument);
    const { type } = call.operand(index);
    const isAddress = bracket && type.kind === "pointer" && type.addressSpace !== Space.tensor;
    const mayBeImmediate =
      call.attributesOfArgument(index).has("immarg") || (isOnlyConstant ? alone : together) & (2 ** index);
    return `${bracket}$${isAddress ? "a" : mayBeImmediate ? "i" : ""}${operands.push(parts[index][Number(lane)]) - 1}`;
  });
  // LLVM computes even the arguments that a flag turns off, and the order of instructions shows it.
  for (const part of parts.flat())
    if (part.op !== "constant" && part.op !== "undef" && !operands.includes(part)) operands.push(part);
  // These name the width of their address, and the table was made for 64 bits.
  if (/^(mapa|getctarank)/.test(text)) text = text.replace(".u64", `.u${args[0].type.bits}`);
  return { text, operands };
}
