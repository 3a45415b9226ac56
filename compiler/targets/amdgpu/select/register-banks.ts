// Puts each value in scalar registers if it is uniform and the scalar unit can compute it, and else in vector ones.
// A boolean is 0 or 1 in the `sgpr` bank, and a mask with a bit for each lane in the `vcc` bank.
import { divergentNodes } from "../../../analysis/uniformity.ts";
import {
  GenericBuilder,
  intrinsicName,
  intrinsicOperand,
} from "../../../codegen/global-isel/generic-builder.ts";
import { Words } from "../../../codegen/global-isel/legalise/words.ts";
import type { MachineBlock, MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { s1, s32 } from "../../../codegen/mir/low-level-type.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { alignmentOf, MemoryFlag } from "../../../codegen/mir/operands.ts";
import { RegisterUses } from "../../../codegen/mir/register-uses.ts";
import { typeOf, type VirtualRegister } from "../../../codegen/mir/registers.ts";
import { isVector } from "../machine/classes.ts";
import { isIntrinsicDivergent, isPerLaneMemory } from "../passes/divergence.ts";
import { AddressSpace } from "../subtarget.ts";
import { expandDivergentOperands } from "./divergent-operands.ts";
import { nameOf, operationFor } from "./operations.ts";

function isDivergent(instruction: MachineInstruction): boolean | undefined {
  const { opcode, memory } = instruction;
  const intrinsic = intrinsicName(instruction);
  if (intrinsic) return isIntrinsicDivergent(intrinsic);
  if (opcode === "SI_IF" || opcode === "SI_LOOP" || opcode.startsWith("G_ATOMIC")) return true;
  // A branch that was not annotated is uniform, and a register with a class stays in it.
  if (
    opcode === "G_BRCOND" ||
    instruction.results.some((result) => result.registerClass && !isVector(result))
  )
    return false;
  if (
    opcode === "G_LOAD" &&
    isPerLaneMemory(typeOf(instruction.register(1)).addressSpace ?? memory[0].addressSpace)
  )
    return true;
  return instruction.registerOperands.some(({ register }) => isVector(register)) || undefined;
}

function divergentInstructions(fn: MachineFunction, users: RegisterUses): ReadonlySet<MachineInstruction> {
  return divergentNodes<MachineBlock, MachineInstruction>({
    entry: fn.entry,
    successors: (block) => block.successors,
    predecessors: (block) => block.predecessors,
    nodesOf: (block) => block.instructions,
    blockOf: (instruction) => instruction.parent,
    usersOf: (instruction) => users.usersOf(instruction),
    isPhi: (instruction) => instruction.isPhi,
    isBranch: (instruction) => fn.has(instruction, Trait.terminator),
    isDivergent,
  });
}

const onEitherUnit = new Set(
  `COPY G_PHI G_CONSTANT G_IMPLICIT_DEF G_ADD G_SUB G_PTR_ADD G_AND G_OR G_XOR G_ICMP G_SELECT G_MERGE_VALUES G_UNMERGE_VALUES G_BUILD_VECTOR
  G_TRUNC G_ANYEXT G_BITCAST G_INTTOPTR G_PTRTOINT G_AMDGPU_WAVE_ADDRESS`.split(/\s+/),
);

/** The scalar cache sees no stores, and reads whole aligned words. */
function isScalarLoad(load: MachineInstruction): boolean {
  const [memory] = load.memory;
  const isUnchanging =
    memory.flags & MemoryFlag.invariant || memory.targetFlags?.includes("amdgpu-noclobber");
  const space = typeOf(load.register(1)).addressSpace;
  const isReadOnly =
    space === AddressSpace.constant || (space === AddressSpace.global && Boolean(isUnchanging));
  return (
    isReadOnly &&
    !(memory.flags & MemoryFlag.volatile) &&
    !memory.ordering &&
    alignmentOf(memory) >= 4 &&
    (memory.type?.bits ?? 0) >= 32
  );
}

function hasScalarForm(instruction: MachineInstruction): boolean {
  return instruction.opcode === "G_LOAD"
    ? isScalarLoad(instruction)
    : onEitherUnit.has(instruction.opcode) || operationFor(instruction)?.scalar !== undefined;
}

function vectorInstructions(
  fn: MachineFunction,
  users: RegisterUses,
  divergent: ReadonlySet<MachineInstruction>,
): Set<MachineInstruction> {
  const canBeVector = (instruction: MachineInstruction): boolean =>
    isDivergent(instruction) !== false && instruction.opcode !== "SI_IF";
  const vector = new Set(
    fn.instructions.filter(
      (instruction) =>
        canBeVector(instruction) && (divergent.has(instruction) || !hasScalarForm(instruction)),
    ),
  );
  for (const instruction of vector) {
    for (const user of users.usersOf(instruction)) if (canBeVector(user)) vector.add(user);
  }
  return vector;
}

type FixedOperands = Readonly<Record<number, "scalar" | "vector" | "any" | undefined>>;

/** The operands that must be in one kind of register wherever the instruction runs, by index. */
const fixedOperands: Readonly<Record<string, FixedOperands | undefined>> = {
  COPY: { 1: "any" },
  G_BRCOND: { 0: "any" },
  G_SI_CALL: { 1: "scalar" },
  SI_TCRETURN: { 0: "scalar" },
  SI_IF: { 1: "vector" },
  SI_IF_BREAK: { 1: "vector" },
  G_EXTRACT_VECTOR_ELT: { 2: "scalar" },
  G_INSERT_VECTOR_ELT: { 3: "scalar" },
  "llvm.amdgcn.readfirstlane": { 2: "any" },
  "llvm.amdgcn.readlane": { 2: "vector", 3: "scalar" },
  "llvm.amdgcn.ballot": { 2: "vector" },
};

class Repairer {
  private readonly builder: GenericBuilder;
  private readonly w: Words;

  constructor(fn: MachineFunction) {
    this.builder = new GenericBuilder(fn.entry);
    this.w = new Words(this.builder);
  }

  /** Gives a bank to the registers that `build` makes. */
  private inBank<Result>(bank: string, build: () => Result): Result {
    const { virtualRegisters } = this.builder.fn;
    const first = virtualRegisters.length;
    const result = build();
    for (const made of virtualRegisters.slice(first))
      made.bank ??= bank === "vgpr" && made.type === s1 ? "vcc" : bank;
    return result;
  }

  private toVector(value: VirtualRegister): VirtualRegister {
    return value.bank === "sgpr" || (value.registerClass && !isVector(value))
      ? this.inBank("vgpr", () => this.builder.copyOf(typeOf(value), value))
      : value;
  }

  /** The value is uniform, though a vector register holds it. */
  private toScalar(value: VirtualRegister): VirtualRegister {
    if (!isVector(value)) return value;
    const { w, builder } = this;
    const words = this.inBank("vgpr", () => w.split(value));
    return this.inBank("sgpr", () =>
      w.join(
        words.map((word) =>
          builder.op("G_INTRINSIC_CONVERGENT", s32, [intrinsicOperand("llvm.amdgcn.readfirstlane"), word]),
        ),
        typeOf(value),
      ),
    );
  }

  /** Each lane must keep the boolean from the edge that it took, which a mask in a scalar register would not. */
  private widenPhi(phi: MachineInstruction): void {
    const result = phi.virtual(0);
    const wide = this.inBank("vgpr", () => this.builder.register(s32));
    phi.operand(0, "register").register = wide;
    wide.definition = phi;
    this.builder.moveTo(phi.parent, phi.parent.firstNonPhi);
    this.inBank("vgpr", () =>
      this.builder.op("G_ICMP", result, [{ kind: "intpred", name: "ne" }, wide, this.w.word(0)]),
    );
  }

  repairPhi(phi: MachineInstruction): void {
    const isBoolean = typeOf(phi.register(0)) === s1;
    if (isBoolean) this.widenPhi(phi);
    for (const { value, block } of phi.incoming) {
      this.builder.moveTo(block, block.firstTerminator);
      const input = this.toVector(value.register as VirtualRegister);
      value.register = isBoolean ? this.inBank("vgpr", () => this.w.select(input, 1, 0)) : input;
    }
  }

  repair(instruction: MachineInstruction, isOnVectorUnit: boolean): void {
    const name = nameOf(instruction);
    const fixed: FixedOperands | undefined = name.startsWith("llvm.amdgcn.wave.reduce")
      ? { 2: "any" }
      : fixedOperands[name];
    this.builder.before(instruction);
    if (instruction.parent.parent.has(instruction, Trait.terminator))
      this.builder.next = instruction.parent.firstTerminator;
    instruction.operands.forEach((operand, index) => {
      if (
        operand.kind !== "register" ||
        operand.isDef ||
        operand.register.kind === "physical" ||
        !operand.register.type
      )
        return;
      const wanted = fixed?.[index] ?? (isOnVectorUnit ? "vector" : "scalar");
      const copiesToScalar =
        name === "COPY" && !isVector(instruction.register(0)) && typeOf(operand.register) !== s1;
      if (wanted === "vector") operand.register = this.toVector(operand.register);
      else if (wanted === "scalar" || copiesToScalar) operand.register = this.toScalar(operand.register);
    });
  }
}

export function selectBanks(fn: MachineFunction): void {
  let users = new RegisterUses(fn);
  let divergent = divergentInstructions(fn, users);
  if (expandDivergentOperands(fn, divergent))
    divergent = divergentInstructions(fn, (users = new RegisterUses(fn)));
  const vector = vectorInstructions(fn, users, divergent);
  const instructions = fn.instructions;
  for (const instruction of instructions) {
    for (const result of instruction.results)
      if (!result.registerClass)
        result.bank = !vector.has(instruction) ? "sgpr" : result.type === s1 ? "vcc" : "vgpr";
  }
  const repairer = new Repairer(fn);
  for (const instruction of instructions) {
    if (!instruction.isPhi) repairer.repair(instruction, vector.has(instruction));
    else if (vector.has(instruction)) repairer.repairPhi(instruction);
  }
  fn.regBankSelected = true;
}
