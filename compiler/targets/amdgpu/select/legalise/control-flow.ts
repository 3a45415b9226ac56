// Turns the control-flow intrinsics into pseudo-instructions. Their masks stay whole, in scalar registers.
import { intrinsicName } from "../../../../codegen/global-isel/generic-builder.ts";
import { MachineBuilder } from "../../../../codegen/mir/builder.ts";
import type { MachineFunction } from "../../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../../codegen/mir/instruction.ts";
import { use } from "../../../../codegen/mir/operands.ts";
import type { VirtualRegister } from "../../../../codegen/mir/registers.ts";
import { unsupported } from "../../../../codegen/mir/unsupported.ts";
import { laneMaskClass } from "../../machine/classes.ts";
import { infoOf } from "../../machine/function-info.ts";

/** Gives a saved mask its class, along with the phis that carry it. */
function asMask(builder: MachineBuilder, mask: VirtualRegister): VirtualRegister {
  const { definition } = mask;
  if (mask.registerClass || !definition) return mask;
  if (definition.opcode === "G_CONSTANT" || definition.opcode === "G_IMPLICIT_DEF") {
    // Others may share the constant.
    const own = builder.fn.newRegister(laneMaskClass(builder.fn));
    const value = definition.opcode === "G_CONSTANT" ? definition.operand(1, "integer").value : 0n;
    new MachineBuilder(definition.parent)
      .before(definition)
      .emit(`S_MOV_B${own.registerClass?.bits}`, [own], [value]);
    return own;
  }
  if (!definition.isPhi && !intrinsicName(definition)?.startsWith("llvm.amdgcn.if"))
    throw unsupported("a saved exec mask that is computed", definition);
  mask.registerClass = laneMaskClass(builder.fn);
  mask.type = undefined;
  if (definition.isPhi) {
    definition.opcode = "PHI";
    definition.operands = definition.operands.map((operand, index) =>
      index % 2 === 1 ? use(asMask(builder, definition.virtual(index))) : operand,
    );
  }
  return mask;
}

/** The pseudo-instruction jumps to the false successor, and takes the place of the branch on the intrinsic's result. */
function replaceBranch(
  builder: MachineBuilder,
  call: MachineInstruction,
  opcode: string,
  defs: VirtualRegister[],
  source: VirtualRegister,
): void {
  const branch = call.parent.firstTerminator;
  const jump = branch?.next;
  if (branch?.opcode !== "G_BRCOND" || branch.register(0) !== call.register(0) || !jump)
    throw unsupported("a control-flow intrinsic apart from its branch", call);
  builder.before(branch).emit(opcode, defs, [source, jump.operands[0]]);
  jump.operands[0] = branch.operands[1];
  branch.remove();
}

export function lowerControlIntrinsics(fn: MachineFunction): void {
  const builder = new MachineBuilder(fn.entry);
  for (const call of fn.instructions) {
    const mask = (index: number): VirtualRegister => asMask(builder, call.virtual(index));
    switch (intrinsicName(call)) {
      case "llvm.amdgcn.if":
        replaceBranch(builder, call, "SI_IF", [mask(1)], call.virtual(3));
        break;
      case "llvm.amdgcn.loop":
        replaceBranch(builder, call, "SI_LOOP", [], mask(2));
        break;
      case "llvm.amdgcn.if.break":
        builder.before(call).emit("SI_IF_BREAK", [mask(0)], [call.virtual(2), mask(3)]);
        break;
      case "llvm.amdgcn.end.cf":
        builder.before(call).emit("SI_END_CF", [], [mask(1)]);
        break;
      case "llvm.amdgcn.init.whole.wave":
        infoOf(fn).values.hasInitWholeWave = true;
        continue;
      default:
        continue;
    }
    call.remove();
  }
}
