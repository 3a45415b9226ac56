// Checks a machine function, and reports in the words and layout of LLVM's verifier.
import type { ByteString } from "../../../support/bytes.ts";
import { Printer } from "../../ir/printer/printer.ts";
import { FatalError } from "../backend.ts";
import type { MachineBlock, MachineFunction } from "./function.ts";
import { genericFault } from "./generic-rules.ts";
import { MachineFlag, type MachineInstruction } from "./instruction.ts";
import { Trait, type OpcodeDescription } from "./machine.ts";
import { MemoryFlag, State, type RegisterOperand } from "./operands.ts";
import { instructionText } from "./printer/print-instruction.ts";
import { operandText, registerText } from "./printer/print-operand.ts";
import { noRegister } from "./registers.ts";

interface Fault {
  readonly message: string;
  readonly block: MachineBlock;
  readonly instruction?: MachineInstruction;
  readonly operand?: number;
}

type Report = (message: string, operand?: number) => void;

function checkShape(
  { operands, opcode }: MachineInstruction,
  description: OpcodeDescription,
  report: Report,
): void {
  const expected = description.operands;
  const isVariadic = (description.traits & Trait.variadic) !== 0;
  if (operands.length < expected.length) report("Too few operands");
  operands.forEach((operand, index) => {
    const isRegister = operand.kind === "register";
    const isImplicit = isRegister && operand.isImplicit;
    if (index < description.defCount) {
      if (!isRegister) report("Explicit definition must be a register", index);
      else if (!operand.isDef) report("Explicit definition marked as use", index);
      else if (isImplicit) report("Explicit definition marked as implicit", index);
    } else if (index >= expected.length) {
      if (!isImplicit && !isVariadic && operand.kind !== "mask" && opcode !== "BUNDLE")
        report("Extra explicit operand on non-variadic instruction", index);
    } else if (!isVariadic || index < expected.length - 1) {
      if (isImplicit) report("Explicit operand marked as implicit", index);
      else if (isRegister && operand.isDef && !isVariadic) report("Explicit operand marked as def", index);
      if (expected[index].only === "register" && !isRegister && operand.kind !== "stack")
        report("Expected a register operand.", index);
      if (expected[index].only === "immediate" && isRegister && !isImplicit)
        report("Expected a non-register operand.", index);
    }
  });
}

function checkFlags(instruction: MachineInstruction, { traits }: OpcodeDescription, report: Report): void {
  if (instruction.flags & MachineFlag.noconvergent && !(traits & Trait.convergent))
    report("NoConvergent flag expected only on convergent instructions.");
  for (const { flags } of instruction.opcode === "BUNDLE" ? [] : instruction.memory) {
    if (flags & MemoryFlag.load && !(traits & Trait.load)) report("Missing mayLoad flag");
    if (flags & MemoryFlag.store && !(traits & Trait.store)) report("Missing mayStore flag");
  }
}

function virtualRegisterFault(
  operand: RegisterOperand,
  instruction: MachineInstruction,
  fn: MachineFunction,
): string | undefined {
  const { register } = operand;
  if (register.kind === "physical") return undefined;
  if (
    !operand.isDef &&
    !register.definition &&
    !operand.has(State.undef) &&
    fn.tracksRegLiveness &&
    !fn.has(instruction, Trait.meta)
  )
    return "Reading virtual register without a def";
  if (operand.isDef && fn.isSSA && register.definition !== instruction)
    return "Multiple virtual register defs in SSA form";
  if (register.registerClass) return undefined;
  if (fn.selected) return "Generic virtual register invalid in a Selected function";
  if (!register.type) return "Generic virtual register must have a valid type";
  return fn.regBankSelected && !register.bank
    ? "Generic virtual register must have a bank in a RegBankSelected function"
    : undefined;
}

/** `live` holds the units that were written or are live on entry. */
function checkLiveness(
  instruction: MachineInstruction,
  fn: MachineFunction,
  live: Set<number>,
  report: Report,
): void {
  const { operands } = instruction;
  operands.forEach((operand, index) => {
    if (operand.kind !== "register" || operand.has(State.def | State.undef)) return;
    const { register } = operand;
    if (
      register.kind === "virtual" ||
      register === noRegister ||
      register.units.some((unit) => live.has(unit))
    )
      return;
    const isPartOfAnother = operands.some(
      (other) =>
        other !== operand &&
        other.kind === "register" &&
        other.isImplicit &&
        !other.isDef &&
        other.register.kind === "physical" &&
        other.register.units.includes(register.units[0]),
    );
    if (!isPartOfAnother && !fn.machine.isReserved?.(register, fn) && !fn.has(instruction, Trait.meta))
      report("Using an undefined physical register", index);
  });
  for (const operand of operands) {
    if (operand.kind === "register" && operand.isDef && operand.register.kind === "physical")
      for (const unit of operand.register.units) live.add(unit);
  }
}

function checkPlacement(instruction: MachineInstruction, block: MachineBlock, report: Report): void {
  const { parent: fn } = block;
  const { previous, operands } = instruction;
  const blocks = new Set<MachineBlock>();
  for (const operand of operands) if (operand.kind === "block") blocks.add(operand.block);
  if (instruction.isPhi) {
    if (previous && !previous.isPhi) report("Found PHI instruction after non-PHI");

    if ([...blocks].some((from) => !from.leadsTo(block))) report("PHI input is not a predecessor block");
    if (block.predecessors.some((from) => !blocks.has(from))) report("Missing PHI operand");
  } else if (fn.has(instruction, Trait.branch) && [...blocks].some((to) => !block.leadsTo(to))) {
    report("MBB exits via jump or conditional branch, but its target isn't a CFG successor!");
  }
  if (
    previous &&
    fn.has(previous, Trait.terminator) &&
    !instruction.isBundled &&
    !fn.has(instruction, Trait.terminator | Trait.meta)
  )
    report("Non-terminator instruction after the first terminator");
}

function findFaults(fn: MachineFunction): Fault[] {
  const faults: Fault[] = [];
  for (const block of fn.blocks) {
    const live = new Set(block.liveIns.flatMap((register) => register.units));
    for (const instruction of block.instructions) {
      const count = faults.length;
      const report: Report = (message, operand) => faults.push({ message, block, instruction, operand });
      const description = fn.describe(instruction.opcode);
      checkShape(instruction, description, report);
      const fault =
        faults.length > count
          ? undefined
          : (genericFault(instruction, description, fn) ?? fn.machine.verify?.(instruction));
      if (fault) report(fault);
      checkFlags(instruction, description, report);
      checkPlacement(instruction, block, report);
      instruction.operands.forEach((operand, index) => {
        const message = operand.kind === "register" && virtualRegisterFault(operand, instruction, fn);
        if (message) report(message, index);
      });
      if (fn.tracksRegLiveness) checkLiveness(instruction, fn, live, report);
    }
  }
  return faults;
}

function faultText({ message, block, instruction, operand }: Fault, printer: Printer): string {
  const { parent: fn } = block;
  let text = `\n*** Bad machine code: ${message} ***\n- function:    ${fn.name}\n- basic block: %bb.${block.number} ${block.irBlock?.name ?? ""}\n`;
  if (instruction) text += `- instruction: ${instructionText(instruction, fn, printer)}\n`;
  const culprit = operand === undefined ? undefined : instruction?.operands[operand];
  if (culprit)
    text += `- operand ${operand}:   ${culprit.kind === "register" ? registerText(culprit.register) : operandText(culprit, fn, printer)}\n`;
  return text;
}

/** Reports each fault, and then ends as LLVM does. A function may say that it is known to fail. */
export function verifyMachineFunction(
  fn: MachineFunction,
  report: (text: ByteString) => void,
  afterPass?: string,
): void {
  const faults = fn.failsVerification ? [] : findFaults(fn);
  if (faults.length === 0) return;
  const printer = new Printer(fn.ir.parent);
  report(`\n${afterPass ? `# After ${afterPass}\n` : ""}# Machine code for function ${fn.name}\n`);
  for (const fault of faults) report(faultText(fault, printer));
  throw new FatalError(`Found ${faults.length} machine code errors.`);
}
