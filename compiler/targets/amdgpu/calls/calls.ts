import { stripPointerCasts } from "../../../analysis/pointers.ts";
import {
  Assigner,
  piecesOf,
  type ArgumentPiece,
  type Assignment,
} from "../../../codegen/global-isel/calls/assignment.ts";
import type { GenericBuilder } from "../../../codegen/global-isel/generic-builder.ts";
import type { Translator } from "../../../codegen/global-isel/translate/translator.ts";
import { MachineFlag, type MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { s32 } from "../../../codegen/mir/low-level-type.ts";
import { implicitDef, implicitUse, MemoryFlag, type OperandLike } from "../../../codegen/mir/operands.ts";
import { typeOf, type VirtualRegister } from "../../../codegen/mir/registers.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";

import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import { isInstruction } from "../../../ir/value.ts";
import { infoOf } from "../machine/function-info.ts";
import { isEntryPoint, isShader, maxWorkItemId } from "../function-kinds.ts";
import { calleeInputs, inputTypes, isDenied, workItemIdBits, workItemIds } from "./inputs.ts";
import { classNamed, sgpr, vgpr, type GpuRegister } from "../machine/registers.ts";
import { AddressSpace } from "../subtarget.ts";
import { argumentConvention, preservedMask } from "./conventions.ts";
import { readInput, readPlace } from "./input-values.ts";
import { accessResult, fitsResultRegisters, resultAssigner } from "./results.ts";
import { incomingSlot, privatePointer, receive, send } from "./transfers.ts";

type PassedInputs = Map<GpuRegister, VirtualRegister>;

const isGfx = (call: CallInstruction): boolean => call.callingConvention === "amdgpu_gfx";

/** A kernel may have each work-item id in a register of its own, and a callee takes them packed. */
function packWorkItemIds(builder: GenericBuilder, call: CallInstruction): VirtualRegister | undefined {
  const { fn } = builder;
  const places = workItemIds.map((id) => infoOf(fn).inputs.get(id));
  const isNeeded = workItemIds.map((id) => !isDenied(id, call, call.calledFunction));
  let packed: VirtualRegister | undefined;
  for (const [axis, place] of places.entries()) {
    if (!place || place.mask !== undefined || !isNeeded[axis]) continue;
    if (maxWorkItemId(fn.ir, axis) === 0) {
      if (axis === 0) packed = builder.constant(s32, 0);
      continue;
    }
    let id = readPlace(builder, builder.register(s32), place);
    if (axis > 0) id = builder.op("G_SHL", s32, [id, builder.constant(s32, workItemIdBits * axis)]);
    packed = packed ? builder.op("G_OR", s32, [packed, id]) : id;
  }
  if (packed || !isNeeded.includes(true)) return packed;
  return readPlace(builder, builder.register(s32), { register: places.find(Boolean)?.register });
}

function readCalleeInputs(builder: GenericBuilder, call: CallInstruction): PassedInputs {
  const passed: PassedInputs = new Map();
  if (isGfx(call)) return passed;
  for (const [input, { register }] of calleeInputs) {
    if (register?.file === "sgpr" && !isDenied(input, call, call.calledFunction))
      passed.set(register, readInput(builder, input, builder.register(inputTypes[input])));
  }
  const ids = packWorkItemIds(builder, call);
  return ids ? passed.set(vgpr(31), ids) : passed;
}

function assignArguments(
  { fn, layout, builder }: Translator,
  call: CallInstruction,
  pieces: readonly ArgumentPiece[],
): { assignments: Assignment[]; stackSize: number } {
  const { subtarget } = infoOf(fn);
  const assigner = new Assigner(argumentConvention(call.callingConvention, subtarget), layout);
  if (!isGfx(call)) {
    if (!subtarget.usesFlatScratch) assigner.reserve(sgpr(0, 4));
    for (const [input, { register }] of calleeInputs) {
      if (register && (register.file === "vgpr" || !isDenied(input, call, call.calledFunction)))
        assigner.reserve(register);
    }
  }
  const assignments = assigner.assign(pieces);
  if (!assignments) throw unsupported("this many arguments in this calling convention", builder);
  return { assignments, stackSize: assigner.stackSize };
}

export function passInputs(
  builder: GenericBuilder,
  instruction: MachineInstruction,
  passed: PassedInputs,
  descriptorRegister = sgpr(0, 4),
): void {
  const { subtarget, scratchRSrcReg } = infoOf(builder.fn);
  const descriptor = subtarget.usesFlatScratch
    ? []
    : [[descriptorRegister, builder.copyOf(inputTypes.privateSegmentBuffer, scratchRSrcReg)] as const];
  for (const [register, value] of [...descriptor, ...passed]) {
    builder.copy(register, value);
    instruction.add(implicitUse(register));
  }
}

function isInTailPosition(call: CallInstruction): boolean {
  const { next, function: caller } = call;
  if (
    !call.tail ||
    call.tail === "notail" ||
    next?.kind !== "ret" ||
    caller.attributes.getString("disable-tail-calls") === "true"
  )
    return false;
  const extensions = ["signext", "zeroext", "inreg"];
  return (
    !next.value ||
    (next.value === call &&
      extensions.every((key) => caller.returnAttributes.has(key) === call.attributesOfResult().has(key)))
  );
}

/** Whether the callee can take over this function's frame and return in its place. */
function canReplaceCaller(call: CallInstruction): boolean {
  const { callingConvention, args } = call.function;
  if (
    isShader(callingConvention) ||
    isEntryPoint(callingConvention) ||
    isGfx(call) !== (callingConvention === "amdgpu_gfx")
  )
    return false;
  if (args.some(({ attributes }) => attributes.has("byval"))) return false;
  return (
    isInTailPosition(call) &&
    !call.args.some(
      (argument, index) => isInstruction(argument) && call.attributesOfArgument(index).has("sret"),
    )
  );
}

interface Site {
  readonly call: CallInstruction;
  readonly assignments: readonly Assignment[];
  readonly stackSize: number;
  /** Builds the operands that name the callee. */
  readonly callee: () => [VirtualRegister, OperandLike];
}

function maskOperand({ fn }: Translator, call: CallInstruction): OperandLike {
  return { kind: "mask", name: preservedMask(call.callingConvention, infoOf(fn).subtarget) };
}

function lowerTailCall(translator: Translator, { call, assignments, callee }: Site): void {
  const { builder, fn } = translator;
  const [address, symbol] = callee();
  const instruction = builder.create(
    isGfx(call) ? "SI_TCRETURN_GFX" : "SI_TCRETURN",
    [],
    [address, symbol, 0, maskOperand(translator, call)],
  );
  const passed = readCalleeInputs(builder, call);
  send(builder, assignments, instruction, (size, offset) => incomingSlot(builder, size, offset));
  passInputs(builder, instruction, passed);
  builder.insert(instruction);
  address.registerClass = classNamed(isGfx(call) ? "gfx_ccr_sgpr_64" : "ccr_sgpr_64");
  fn.frame.hasTailCall = true;
}

function lowerPlainCall(
  translator: Translator,
  { call, assignments, stackSize, callee }: Site,
  results: readonly ArgumentPiece[],
): void {
  const { builder } = translator;
  builder.emit("ADJCALLSTACKUP", [], [0, 0]);
  const instruction = builder.create(
    "G_SI_CALL",
    [sgpr(30, 2)],
    [...callee(), maskOperand(translator, call)],
  );
  if (!call.hasAttribute("convergent")) instruction.flags = MachineFlag.noconvergent;
  const passed = readCalleeInputs(builder, call);
  send(builder, assignments, instruction);
  passInputs(builder, instruction, passed);
  builder.insert(instruction);
  for (const assignment of resultAssigner(translator, call.callingConvention).assign(results) ?? [])
    receive(builder, assignment, (register) => instruction.add(implicitDef(register)));
  builder.emit("ADJCALLSTACKDOWN", [], [0, stackSize]);
}

export function lowerCall(translator: Translator, call: CallInstruction): void {
  const { builder, fn, layout } = translator;
  if (call.functionType.variadic) throw unsupported("a call to a variadic function", builder);
  if (isShader(call.callingConvention) || call.bundles.length > 0)
    throw unsupported("a call to a shader, or with operand bundles", builder);
  const results = translator.registersOf(call);
  const pieces = call.args.flatMap((argument, index) =>
    piecesOf(
      argument.type,
      translator.registersOf(argument),
      call.attributesOfArgument(index),
      layout,
      argument,
    ),
  );
  const object = fitsResultRegisters(translator, call.callingConvention, call.type, call.attributesOfResult())
    ? undefined
    : fn.frame.addObject(layout.allocSize(call.type), layout.preferredAlignment(call.type));
  const resultAddress = object && builder.op("G_FRAME_INDEX", privatePointer, [{ kind: "stack", object }]);
  if (resultAddress)
    pieces.unshift({
      type: call.context.pointer(AddressSpace.private),
      register: resultAddress,
      attributes: call.attributesOfResult(),
    });

  const target = stripPointerCasts(call.callee);
  const global = target.kind === "function" || target.kind === "alias" ? target : undefined;
  const pointer = global ? undefined : translator.registerOf(call.callee);
  const callee = (): [VirtualRegister, OperandLike] => {
    const symbol: OperandLike = global ? { kind: "global", global, offset: 0n } : 0;
    return [pointer ?? builder.op("G_GLOBAL_VALUE", translator.typeFor(target.type), [symbol]), symbol];
  };
  const align = call.attributesOfResult().get("align") ?? 1;
  const received = align > 1 ? [builder.register(typeOf(results[0]))] : results;
  const site = { call, callee, ...assignArguments(translator, call, pieces) };
  const fitsCallersSlots = site.stackSize <= infoOf(fn).values.bytesInStackArgArea;
  if (global && !object && fitsCallersSlots && canReplaceCaller(call)) return lowerTailCall(translator, site);
  if (call.tail === "musttail") throw unsupported("a musttail call that cannot replace its caller", builder);
  lowerPlainCall(
    translator,
    site,
    object ? [] : piecesOf(call.type, received, call.attributesOfResult(), layout),
  );
  if (object && resultAddress)
    accessResult(translator, MemoryFlag.load, call, resultAddress, { kind: "stack", object });
  if (align > 1) builder.op("G_ASSERT_ALIGN", results[0], [received[0], align]);
}
