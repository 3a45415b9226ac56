import { parseConstraints, type AssemblyConstraint } from "../../../ir/assembly-constraints.ts";
import type { InlineAssembly } from "../../../ir/inline-assembly.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import type { Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { AssemblyFlag, encodeGroup } from "../../mir/inline-assembly.ts";
import type { MachineInstruction } from "../../mir/instruction.ts";
import { scalar } from "../../mir/low-level-type.ts";
import { def, implicitDef, State } from "../../mir/operands.ts";
import { typeOf, type Register, type RegisterClass, type VirtualRegister } from "../../mir/registers.ts";
import { unsupported } from "../../mir/unsupported.ts";
import type { AssemblyRegister } from "./target.ts";
import type { Translator } from "./translator.ts";

/** LLVM's number for the constraint `m`, less one. */
const plainMemory = 3;

interface Output {
  readonly registerClass: RegisterClass;
  readonly place: Register;
  readonly operandIndex: number;
}

class AssemblyTranslator {
  readonly instruction: MachineInstruction;
  readonly outputs: Output[] = [];
  flags = 0;
  private readonly translator: Translator;

  constructor(translator: Translator, text: string) {
    this.translator = translator;
    this.instruction = translator.builder.create(
      "INLINEASM",
      [],
      [{ kind: "symbol", name: text, offset: 0n }, 0],
    );
  }

  private registerFor(codes: string, type: Type): AssemblyRegister {
    const { translator } = this;
    const found = translator.target.assemblyRegister(translator, codes, type);
    const bits = translator.layout.sizeInBits(type);
    const fits =
      found &&
      (found.registerClass.bits === bits ||
        (found.registerClass.bits > bits && type.kind !== "vector" && type.kind !== "pointer"));
    if (!fits)
      throw unsupported(`the inline assembly constraint '${codes}' for this type`, translator.builder);
    return found;
  }

  private copyIn(place: Register, registerClass: RegisterClass, value: Value): void {
    const { builder } = this.translator;
    const source = this.translator.registerOf(value);
    builder.copy(
      place,
      typeOf(source).bits < registerClass.bits
        ? builder.op("G_ANYEXT", scalar(registerClass.bits), [source])
        : source,
    );
  }

  output(codes: string, type: Type, isEarly: boolean): void {
    const { registerClass, register } = this.registerFor(codes, type);
    const place = register ?? this.translator.fn.newRegister(registerClass);
    const state = (register ? State.implicit : 0) | (isEarly ? State.earlyClobber : 0);
    this.instruction.add(
      encodeGroup({
        kind: isEarly ? "regdef-ec" : "regdef",
        count: 1,
        classId: register ? undefined : registerClass.id,
      }),
      def(place, state),
    );
    this.outputs.push({ registerClass, place, operandIndex: this.instruction.operands.length - 1 });
  }

  private tiedInput(tiedTo: number, value: Value): void {
    const { instruction, translator } = this;
    const { registerClass, place, operandIndex } = this.outputs[tiedTo];
    const input = place.kind === "virtual" ? translator.fn.newRegister(registerClass) : place;
    this.copyIn(input, registerClass, value);
    instruction.add(encodeGroup({ kind: "reguse", count: 1, tiedTo }), input);
    instruction.operand(instruction.operands.length - 1, "register").tiedTo = operandIndex;
  }

  input({ codes, indirect }: AssemblyConstraint, value: Value): void {
    const { instruction, translator } = this;
    if (/^\d+$/.test(codes)) this.tiedInput(Number(codes), value);
    else if (/^[in]$/.test(codes) && value.kind === "int") {
      // LLVM takes `i` for a constraint that might be an address.
      if (codes === "i") this.flags |= AssemblyFlag.mayload;
      instruction.add(
        encodeGroup({ kind: "imm", count: 1 }),
        value.type.bits === 1 ? value.value : value.signedValue,
      );
    } else if (codes === "m" && indirect) {
      this.flags |= AssemblyFlag.mayload;
      instruction.add(
        encodeGroup({ kind: "mem", count: 1, classId: plainMemory }),
        translator.registerOf(value),
      );
    } else {
      const { registerClass, register } = this.registerFor(codes, value.type);
      const place = register ?? translator.fn.newRegister(registerClass);
      this.copyIn(place, registerClass, value);
      instruction.add(
        encodeGroup({ kind: "reguse", count: 1, classId: register ? undefined : registerClass.id }),
        place,
      );
    }
  }

  clobber(codes: string): void {
    if (codes === "{memory}") this.flags |= AssemblyFlag.mayload | AssemblyFlag.maystore;
    const register = this.translator.target.assemblyRegister(this.translator, codes, undefined)?.register;
    if (register)
      this.instruction.add(
        encodeGroup({ kind: "clobber", count: 1 }),
        implicitDef(register, State.earlyClobber),
      );
  }

  copyOut(results: readonly VirtualRegister[]): void {
    const { builder } = this.translator;
    this.outputs.forEach(({ place, registerClass: { bits } }, index) => {
      if (typeOf(results[index]).bits === bits) builder.copy(results[index], place);
      else builder.op("G_TRUNC", results[index], [builder.copyOf(scalar(bits), place)]);
    });
  }
}

export function translateInlineAssembly(
  translator: Translator,
  call: CallInstruction,
  { text, constraints, options }: InlineAssembly,
): void {
  const assembly = new AssemblyTranslator(translator, text);
  const resultTypes = call.type.kind === "struct" ? call.type.fields : [call.type];
  const { args } = call;
  const written = constraints.split(",");
  parseConstraints(constraints)?.forEach((constraint, index) => {
    const { role, codes, indirect } = constraint;
    if (role === "clobber") assembly.clobber(codes);
    else if (role === "input") assembly.input(constraint, args.shift()!);
    else if (role === "output" && !indirect)
      assembly.output(codes, resultTypes[assembly.outputs.length], written[index].includes("&"));
    else throw unsupported(`the inline assembly constraint '${written[index]}'`, translator.builder);
  });
  for (const option of options) if (option !== "unwind") assembly.flags |= AssemblyFlag[option];
  const { instruction, flags } = assembly;
  instruction.operands[1] = {
    kind: "immediate",
    value: BigInt(flags | (call.hasAttribute("convergent") ? AssemblyFlag.isconvergent : 0)),
  };
  const location = call.getMetadata("srcloc");
  if (location) instruction.add({ kind: "metadata", node: location });
  translator.builder.insert(instruction);
  assembly.copyOut(translator.registersOf(call));
}
