// Translates the instructions whose form is PTX's own.
import type { Node } from "../../../codegen/graph/node.ts";
import type { BlockBuilder } from "../../../codegen/graph/translate/block-builder.ts";
import { intType } from "../../../codegen/graph/value-type.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import type { Alloca } from "../../../ir/instructions/memory.ts";
import { printType } from "../../../ir/printer/print-type.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { InputError } from "../../../tools/failures.ts";
import { translateCall, translateReturn } from "../calls/calls.ts";
import { translateAssembly } from "../calls/inline-assembly.ts";
import { effectful, ptx, statement } from "../machine/opcodes.ts";
import { Space, spaceNames, type Subtarget } from "../subtarget.ts";
import { fenceBefore, translateAtomic, translateFence } from "./atomics.ts";
import { translateNvptxIntrinsic } from "./intrinsics/index.ts";
import type { Nvptx } from "./legality.ts";

/** `cvta` works at the generic width. A `cvta` node's `index` is the other space, and its `text` is `.to` if it goes there. */
export function castAddress(builder: BlockBuilder, pointer: Node, from: number, to: number): Node {
  const { graph, layout } = builder;
  const [generic, result] = [Space.generic, to].map((space) => intType(layout.pointerBits(space)));
  if (from === to || pointer.op === "undef") return graph.resize(pointer, result);
  if (from !== Space.generic && to !== Space.generic) {
    const isShared = [from, to].every((space) => space === Space.shared || space === Space.cluster);
    return isShared
      ? castAddress(builder, castAddress(builder, pointer, from, Space.generic), Space.generic, to)
      : graph.undef(result);
  }
  const space = from || to;
  if (!spaceNames[space])
    throw new UnsupportedError(`a cast to or from address space ${space}`, graph.origin);
  const [wide, text] = [graph.resize(pointer, generic), to === Space.generic ? "" : ".to"];
  const undoes = wide.op === "cvta" && wide.index === space && wide.text !== text;
  return graph.resize(
    undoes ? wide.operands[0] : graph.node("cvta", generic, [wide], { index: space, text }),
    result,
  );
}

/** LLVM reports this as a fault in the input. */
export function requireStackInstructions(
  what: string,
  { function: fn }: Instruction,
  subtarget: Subtarget,
): void {
  if (subtarget.has(52, 73)) return;
  const need = what.includes("alloca")
    ? "introduced in PTX ISA version 7.3 and requires target sm_52"
    : "requires PTX ISA version >= 7.3 and target >= sm_52";
  throw new InputError(
    `error: <unknown>:0:0: in function ${fn.name} ${printType(fn.valueType)}: Support for ${what} ${need}.\n\n`,
  );
}

const stackAlign = 8;

function translateDynamicAlloca(alloca: Alloca, builder: BlockBuilder, { subtarget }: Nvptx): Node[] {
  const { graph, layout } = builder;
  requireStackInstructions("dynamic alloca", alloca, subtarget);
  const bytes = graph.binary(
    "mul",
    graph.resize(builder.nodeOf(alloca.count), builder.typeOf(alloca.type)),
    layout.allocSize(alloca.allocatedType),
  );
  const size = graph.resize(
    graph.binary("and", graph.binary("add", bytes, stackAlign - 1), -stackAlign),
    intType(layout.pointerBits(Space.local)),
  );
  const text = `alloca.u${size.type.bits} \t$d0, $0, ${Math.max(alloca.align, stackAlign)};`;
  const local = ptx(graph, size.type, text, [size], { effect: builder.write(), traits: effectful });
  return [castAddress(builder, local, Space.local, alloca.type.addressSpace)];
}

/** ptxas takes a block's end as falling into the next, so one that is never left must say so. */
function translateUnreachable(
  { previous }: Instruction,
  builder: BlockBuilder,
  { options, subtarget }: Nvptx,
): Node[] {
  if (previous?.kind === "call" && previous.intrinsic === "llvm.trap") return [];
  const traps = options["trap-unreachable"];
  const followsNoReturn = previous?.kind === "call" && previous.hasAttribute("noreturn");
  if (!traps || (followsNoReturn && options["no-trap-after-noreturn"]))
    statement(builder.graph, "// begin inline asm\n\texit;\n\t// end inline asm", builder.write());
  if (traps) statement(builder.graph, subtarget.ptx < 83 ? "trap; exit;" : "trap;", builder.write());
  return [];
}

export function translate(
  instruction: Instruction,
  builder: BlockBuilder,
  target: Nvptx,
): Node[] | undefined {
  switch (instruction.kind) {
    case "ret":
      return translateReturn(instruction, builder, target);
    case "unreachable":
      return translateUnreachable(instruction, builder, target);
    case "alloca":
      return translateDynamicAlloca(instruction, builder, target);
    case "fence":
      return translateFence(instruction, builder, target);
    case "cmpxchg":
    case "atomicrmw":
      return translateAtomic(instruction, builder, target);
    case "load":
    case "store":
      fenceBefore(instruction, builder, target);
      return undefined;
    case "call":
      if (instruction.callee.kind === "asm")
        return translateAssembly(instruction, instruction.callee, builder);
      if (instruction.intrinsic)
        return translateNvptxIntrinsic(instruction, instruction.intrinsic, builder, target);
      if (instruction.callee.name.startsWith("llvm."))
        throw new UnsupportedError(`the unknown intrinsic ${instruction.callee.name}`, instruction);
      return translateCall(instruction, builder, target);
    default:
      return undefined;
  }
}
