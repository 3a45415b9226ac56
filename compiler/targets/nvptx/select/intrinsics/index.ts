// Translates NVVM's intrinsics, and the shared ones that PTX has its own instruction for.
import { callMemoryEffects, mayHaveSideEffects } from "../../../../analysis/effects.ts";
import { KnownBits } from "../../../../analysis/values/known-bits.ts";
import { declaredRange } from "../../../../analysis/values/range-of.ts";
import {
  fromRegisters,
  halves,
  registerTypes,
  toRegisters,
} from "../../../../codegen/graph/legalise/parts.ts";
import type { Details, Node } from "../../../../codegen/graph/node.ts";
import type { BlockBuilder } from "../../../../codegen/graph/translate/block-builder.ts";
import { i8, i16, i64, intType, type ValueType } from "../../../../codegen/graph/value-type.ts";
import { Trait } from "../../../../codegen/mir/machine.ts";
import type { CallInstruction } from "../../../../ir/instructions/calls.ts";
import { UnsupportedError } from "../../../../passes/pass.ts";
import { effectful, registerTypeName, statement, symbol } from "../../machine/opcodes.ts";
import { Space } from "../../subtarget.ts";
import type { Nvptx } from "../legality.ts";
import { permute } from "../packs.ts";
import { castAddress, requireStackInstructions } from "../translate.ts";
import { imageHandleName, imageTemplate } from "./images.ts";
import { templateFor } from "./templates.ts";

function detailsOf(call: CallInstruction, builder: BlockBuilder): Details {
  const convergent = call.hasAttribute("convergent") ? Trait.convergent : 0;
  if (mayHaveSideEffects(call)) return { effect: builder.write(), traits: effectful | convergent };
  if (callMemoryEffects(call) !== 0) return { effect: builder.read(), traits: Trait.load | convergent };
  const range = call.type.kind === "integer" ? declaredRange(call) : undefined;
  return { traits: convergent, value: range && KnownBits.ofRange(range).zero };
}

/** One instruction for the call. Its results are the registers of the call's result. */
function emit(
  call: CallInstruction,
  builder: BlockBuilder,
  text: string,
  operands: Node[],
  details = detailsOf(call, builder),
): Node[] {
  const { graph, state } = builder;
  const types = state.pieceTypes(call.type);
  const parts = types.map((type) => registerTypes(type, state.target));
  const results = graph.withResults("machine", parts.flat(), operands, { ...details, text });
  let next = 0;
  return types.map((type, index) =>
    fromRegisters(graph, results.slice(next, (next += parts[index].length)), type),
  );
}

/** `ldu` loads what every thread of a warp loads. */
function loadUniform(call: CallInstruction, builder: BlockBuilder): Node[] {
  const type = builder.typeOf(call.type);
  const access = { space: Space.global, type, align: type.bytes, offset: 0, invariant: true, uniform: true };
  const { graph } = builder;
  const loaded = graph.load(
    type === i8 ? i16 : type,
    builder.nodeOf(call.operand(0)),
    access,
    builder.read(),
  );
  // As in LLVM, it is not merged with an extension.
  return [type.isInteger ? graph.cast("trunc", graph.unary("freeze", loaded), type) : loaded];
}

function queryCancellation(
  call: CallInstruction,
  name: string,
  builder: BlockBuilder,
  { subtarget }: Nvptx,
): Node[] {
  subtarget.require(100, 86, name, call);
  const query = name.endsWith("is_canceled") ? "is_canceled.pred" : `get_first_ctaid::${name.at(-1)}.b32`;
  const lines = [
    "{",
    ".reg .b128 %clc_handle;",
    "mov.b128 %clc_handle, {$0, $1};",
    `clusterlaunchcontrol.query_cancel.${query}.b128 $d0, %clc_handle;`,
    "}",
  ];
  return emit(call, builder, lines.join("\n\t"), halves(builder.graph, builder.nodeOf(call.operand(0))));
}

function translateShared(
  call: CallInstruction,
  name: string,
  builder: BlockBuilder,
  { subtarget }: Nvptx,
): Node[] | undefined {
  const { graph, layout } = builder;
  const local: ValueType = intType(layout.pointerBits(Space.local));
  const ordered = (): Details => ({ effect: builder.write(), traits: effectful });
  if (name === "llvm.stacksave" || name === "llvm.stackrestore")
    requireStackInstructions(name.slice("llvm.".length), call, subtarget);
  switch (name) {
    case "llvm.trap":
      return emit(call, builder, subtarget.ptx < 83 ? "trap; exit;" : "trap;", [], ordered());
    case "llvm.debugtrap":
      return emit(call, builder, "brkpt;", [], ordered());
    case "llvm.readcyclecounter":
    case "llvm.readsteadycounter":
      return emit(
        call,
        builder,
        `mov.u64 \t$d0, %${name.includes("cycle") ? "clock64" : "globaltimer"};`,
        [],
        ordered(),
      );
    case "llvm.stacksave":
      return [
        castAddress(
          builder,
          graph.node("machine", local, [], { ...ordered(), text: `stacksave.u${local.bits} \t$d0;` }),
          Space.local,
          Space.generic,
        ),
      ];
    case "llvm.stackrestore":
      statement(graph, `stackrestore.u${local.bits} \t$0;`, builder.write(), [
        castAddress(builder, builder.nodeOf(call.operand(0)), Space.generic, Space.local),
      ]);
      return [];
    default:
      return undefined;
  }
}

export function translateNvptxIntrinsic(
  call: CallInstruction,
  intrinsic: string,
  builder: BlockBuilder,
  target: Nvptx,
): Node[] | undefined {
  if (!intrinsic.startsWith("llvm.nvvm.")) return translateShared(call, intrinsic, builder, target);
  const { graph } = builder;
  const name = intrinsic.slice("llvm.nvvm.".length);
  if (name.startsWith("texsurf.handle")) return [symbol(graph, i64, call.args.at(-1)!.name)];
  if (name.startsWith("compiler.")) return [];
  if (name.startsWith("ldu.")) return loadUniform(call, builder);
  if (name.startsWith("clusterlaunchcontrol.query")) return queryCancellation(call, name, builder, target);

  const args = call.args.map((argument) => builder.nodeOf(argument));
  const [first] = args;
  if (name === "internal.addrspace.wrap") return [first];
  if (name === "prmt") return [permute(graph, first, args[1], args[2])];
  if (name === "sqrt.f") return [graph.node("sqrt", first.type, [first])];
  if (name.startsWith("move."))
    return emit(call, builder, `mov.${registerTypeName(first.type.bits)} \t$d0, $0;`, args);
  const image = imageTemplate(name);
  if (image) {
    const named = call.args.map((argument, index) =>
      index < 2 ? imageHandleName(argument, target.subtarget) : undefined,
    );
    return emit(
      call,
      builder,
      image,
      args.map((node, index) => (named[index] ? symbol(graph, i64, named[index]) : node)),
    );
  }
  const template = templateFor(call, args, target.subtarget, (value) => toRegisters(graph, value, target));
  if (!template) throw new UnsupportedError(`the intrinsic ${call.callee.name} with these arguments`, call);
  return emit(call, builder, template.text, template.operands);
}
