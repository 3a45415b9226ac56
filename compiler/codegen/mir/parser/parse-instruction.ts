import { MachineFlag, MachineInstruction } from "../instruction.ts";
import { Trait, type OpcodeDescription } from "../machine.ts";
import { immediate, type Operand } from "../operands.ts";
import type { Cursor } from "./cursor.ts";
import { parseMemoryOperand } from "./parse-memory.ts";
import { atRegister, parseOperand, parseRegisterOperand } from "./parse-operand.ts";
import type { Scope } from "./scope.ts";

const attachmentKeywords = ["heap-alloc-marker", "pcsections", "mmra"];

function parseFlags(cursor: Cursor): number {
  let flags = 0;
  while (Object.hasOwn(MachineFlag, cursor.word))
    flags |= MachineFlag[cursor.takeWord() as keyof typeof MachineFlag];
  return flags;
}

/** The registers in a directive are checked, and the rest is kept as it is written. */
function parseFrameDirective(cursor: Cursor, scope: Scope): Operand {
  const name = cursor.takeWord();
  const parseArgument = (): string => {
    if (cursor.at("$")) return `$${scope.physicalRegister(cursor).name}`;
    if (name === "llvm_def_aspace_cfa" && args.length === 2)
      return String(cursor.unsigned("expected an unsigned integer (cfi address space)"));
    return cursor.match(/0x[\dA-Fa-f]+/y)?.[0] ?? String(cursor.integer("expected a cfi offset"));
  };
  const args: string[] = [];
  if (!cursor.atLineEnd) {
    do args.push(parseArgument());
    while (cursor.accept(","));
  }
  return { kind: "cfi", text: `${name} ${args.join(", ")}` };
}

function parseItem(cursor: Cursor, scope: Scope, instruction: MachineInstruction): void {
  const { word } = cursor;
  if (cursor.acceptWord("debug-location")) {
    instruction.debugLocation = cursor.at("!")
      ? scope.node(cursor)
      : cursor.fail("expected a metadata node after 'debug-location'");
    if (instruction.debugLocation.kind !== "DILocation")
      cursor.fail("referenced metadata is not a DILocation");
  } else if (attachmentKeywords.includes(word)) {
    instruction.attachments = [...instruction.attachments, [cursor.takeWord(), scope.node(cursor)]];
  } else if (instruction.opcode === "CFI_INSTRUCTION") {
    instruction.operands.push(parseFrameDirective(cursor, scope));
  } else if (cursor.at(".")) {
    const start = cursor.position;
    const value = scope.fn.machine.parseImmediate?.(instruction.opcode, cursor.match(/[\w.]+/y)?.[0] ?? "");
    instruction.operands.push(immediate(value ?? cursor.fail("expected a machine operand", start)));
  } else instruction.operands.push(parseOperand(cursor, scope));
}

function checkImplicitOperands(
  cursor: Cursor,
  { operands }: MachineInstruction,
  description: OpcodeDescription,
): void {
  if (description.traits & Trait.call) return;
  for (const isDef of [true, false]) {
    for (const wanted of isDef ? description.implicitDefs : description.implicitUses) {
      // A 32-lane wavefront uses the lower half of a mask register.
      const names = [wanted.name, `${wanted.name}_lo`];
      if (
        operands.some(
          (operand) =>
            operand.kind === "register" && operand.isDef === isDef && names.includes(operand.register.name),
        )
      )
        continue;
      cursor.fail(
        `missing implicit register operand '${isDef ? "implicit-def" : "implicit"} $${wanted.name}'`,
      );
    }
  }
}

function applyTies(cursor: Cursor, instruction: MachineInstruction, description: OpcodeDescription): void {
  instruction.operands.forEach((operand, index) => {
    if (operand.kind !== "register") return;
    if (operand.tiedTo === undefined) {
      if (!operand.isImplicit) operand.tiedTo = description.operands.at(index)?.tiedTo;
      return;
    }
    const target = instruction.operands.at(operand.tiedTo);
    const invalid = `use of invalid tied-def operand index '${operand.tiedTo}'`;
    if (!target) cursor.fail(`${invalid}; instruction has only ${instruction.operands.length} operands`);
    if (target.kind !== "register" || !target.isDef)
      cursor.fail(`${invalid}; the operand #${operand.tiedTo} isn't a defined register`);
  });
}

export function parseInstruction(cursor: Cursor, scope: Scope): MachineInstruction {
  const origin = cursor.position;
  const defs: Operand[] = [];
  if (atRegister(cursor)) {
    defs.push(...cursor.list(() => parseRegisterOperand(cursor, scope, true)));
    cursor.expect("=");
  }
  const flags = parseFlags(cursor);
  const opcode = cursor.word || cursor.fail("expected a machine instruction");
  const description =
    scope.fn.machine.describe(opcode) ?? cursor.fail(`unknown machine instruction name '${opcode}'`);
  cursor.accept(opcode);
  const instruction = Object.assign(new MachineInstruction(opcode, defs), { flags, origin });
  const atOperandsEnd = (): boolean => cursor.atLineEnd || cursor.at("::") || cursor.at("{");
  while (!atOperandsEnd()) {
    parseItem(cursor, scope, instruction);
    if (!atOperandsEnd()) cursor.expect(",", "expected ',' before the next machine operand");
  }
  checkImplicitOperands(cursor, instruction, description);
  applyTies(cursor, instruction, description);
  if (cursor.accept("::")) {
    instruction.memory = cursor.list(() => parseMemoryOperand(cursor, scope));
    if (!atOperandsEnd()) cursor.fail("expected ',' before the next machine memory operand");
  }
  return instruction;
}
