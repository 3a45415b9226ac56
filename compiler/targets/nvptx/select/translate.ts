// Translates the instructions whose form is PTX's own.
import type { Node } from "../../../codegen/graph/node.ts";
import type { BlockBuilder } from "../../../codegen/graph/translate/block-builder.ts";
import { i32, i8, intType, noValue } from "../../../codegen/graph/value-type.ts";
import { tableTargets } from "../../../codegen/passes/jump-tables.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import type { Switch } from "../../../ir/instructions/control.ts";
import type { Alloca } from "../../../ir/instructions/memory.ts";
import type { ExtractElement, InsertElement } from "../../../ir/instructions/operations.ts";
import { printType } from "../../../ir/printer/print-type.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { InputError } from "../../../tools/failures.ts";
import { translateCall, translateReturn } from "../calls/calls.ts";
import { translateAssembly } from "../calls/inline-assembly.ts";
import { effectful, jumping, ptx, statement, verbatim } from "../machine/opcodes.ts";
import { Space, spaceNames, type Subtarget } from "../subtarget.ts";
import { fenceBefore, translateAtomic, translateFence } from "./atomics.ts";
import { translateNvptxIntrinsic } from "./intrinsics/index.ts";
import type { Nvptx } from "./legality.ts";
import { permute } from "./packs.ts";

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

function translateTable(table: Switch, builder: BlockBuilder, target: Nvptx): Node[] {
  const { graph, state } = builder;
  const entries = tableTargets(table).map((to) => {
    const block = state.blocks.get(to)!;
    return graph.node("operand", noValue, [], {
      machine: { kind: "block", block },
      text: `block ${block.number}`,
    });
  });
  const label = verbatim(`$L_brx_${target.jumpTables++}`);
  const list = entries.map((_, index) => `\n\t\t$s${index + 1}`).join();
  const text = `${label}: .branchtargets${list};\n\tbrx.idx \t$0, ${label};`;
  statement(graph, text, builder.terminator(), [builder.nodeOf(table.condition), ...entries], jumping);
  return [];
}

/** A byte whose place is known only at run time is still one instruction. */
function translateByteAccess(
  access: ExtractElement | InsertElement,
  builder: BlockBuilder,
): Node[] | undefined {
  const { graph } = builder;
  const vector = builder.nodeOf(access.vector);
  if (vector.type !== i8.times(4) || access.index.kind === "int") return undefined;
  const [word, index] = [graph.bitcast(vector, i32), graph.resize(builder.nodeOf(access.index), i32)];
  if (access.kind === "extractelement")
    return [
      graph.cast(
        "trunc",
        permute(graph, word, graph.constant(i32, 0), graph.binary("or", index, 0x7770)),
        i8,
      ),
    ];
  const operands = [
    graph.cast("anyext", builder.nodeOf(access.element), i32),
    word,
    graph.binary("shl", index, 3),
  ];
  return [graph.bitcast(ptx(graph, i32, "bfi.b32 \t$d0, $i0, $1, $i2, 8;", operands), vector.type)];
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
    case "switch":
      return translateTable(instruction, builder, target);
    case "extractelement":
    case "insertelement":
      return translateByteAccess(instruction, builder);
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
