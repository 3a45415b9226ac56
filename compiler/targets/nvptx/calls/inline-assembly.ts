import { substituteOperands } from "../../../codegen/assembly-template.ts";
import { halves, pair } from "../../../codegen/graph/legalise/parts.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import type { BlockBuilder } from "../../../codegen/graph/translate/block-builder.ts";
import { i64, intType, noValue, type ValueType } from "../../../codegen/graph/value-type.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { use } from "../../../codegen/mir/operands.ts";
import type { VirtualRegister } from "../../../codegen/mir/registers.ts";
import { parseConstraints } from "../../../ir/assembly-constraints.ts";
import type { InlineAssembly } from "../../../ir/inline-assembly.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { classOfWidth, effectful, ptx, statement } from "../machine/opcodes.ts";

const registerWidths: Readonly<Record<string, number | undefined>> = {
  b: 1,
  c: 16,
  h: 16,
  r: 32,
  f: 32,
  l: 64,
  N: 64,
  d: 64,
  q: 128,
};

/** The registers and text of one statement's operands, as they are worked out. */
class AssemblyOperands {
  readonly outputs: VirtualRegister[] = [];
  readonly inputs: Node[] = [];
  /** For each numbered operand, what stands for it in the template. */
  readonly texts: string[] = [];
  private readonly call: CallInstruction;
  private readonly builder: BlockBuilder;

  constructor(call: CallInstruction, builder: BlockBuilder) {
    this.call = call;
    this.builder = builder;
  }

  private newRegister(codes: string, type: ValueType): VirtualRegister {
    const bits = codes
      .split("")
      .map((code) => registerWidths[code])
      .find(Boolean);
    const fits =
      bits !== undefined && (type.bits === bits || (type.isInteger && type.bits < bits && bits <= 64));
    if (!fits) throw new UnsupportedError(`the constraint '${codes}' for ${type.name}`, this.call);
    return this.builder.state.machineFunction.newRegister(classOfWidth(bits));
  }

  private operand(register: VirtualRegister): Node {
    return this.builder.graph.node("operand", noValue, [], { machine: use(register), index: register.id });
  }

  private copyTo(register: VirtualRegister, value: Node): void {
    const { builder } = this;
    const { graph } = builder;
    const { bits } = register.registerClass!;
    const integer = graph.bitcast(value, intType(value.type.bits));
    if (bits < 128)
      builder.copyTo(
        register,
        value.type.bits === bits && !value.type.isVector
          ? value
          : graph.cast("anyext", integer, intType(bits)),
        builder.write(),
        this.outputs.includes(register),
      );
    else
      ptx(graph, noValue, "mov.b128 \t$d0, {$0, $1};", halves(graph, integer), {
        effect: builder.write(),
        defines: [register],
      });
  }

  addOutput(codes: string, type: ValueType): void {
    this.texts.push(`$d${this.outputs.length}`);
    this.outputs.push(this.newRegister(codes, type));
  }

  addInput(codes: string, indirect: boolean, value: Node): void {
    const add = (form: string, node: Node): unknown =>
      this.texts.push(form.replace("#", String(this.inputs.push(node) - 1)));
    if (indirect && codes.includes("m")) add("[$a#]", value);
    else if (value.op === "constant" && /[inF]/.test(codes)) add("$i#", value);
    else if (value.op === "symbol" && codes.includes("i")) add("$s#", value);
    else {
      const register = /^\d+$/.test(codes)
        ? this.outputs[Number(codes)]
        : this.newRegister(codes, value.type);
      // A tied register is written twice: by its copy, and by the statement.
      if (this.outputs.includes(register)) this.builder.state.machineFunction.isSSA = false;
      this.copyTo(register, value);
      add("$#", this.operand(register));
    }
  }

  /** An output's value after the statement. */
  read(register: VirtualRegister, type: ValueType): Node {
    const { builder } = this;
    const { graph } = builder;
    const { bits } = register.registerClass!;
    const effect = builder.read();
    const integer =
      bits < 128
        ? graph.node("register", intType(bits), [], { machine: use(register), index: register.id, effect })
        : undefined;
    const [low, high] = integer
      ? []
      : graph.withResults("machine", [i64, i64], [this.operand(register)], {
          effect,
          text: "mov.b128 \t{$d0, $d1}, $0;",
        });
    return graph.bitcast(graph.cast("trunc", integer ?? pair(graph, low, high), intType(type.bits)), type);
  }
}

function substitute(call: CallInstruction, text: string, { texts, inputs }: AssemblyOperands): string {
  return substituteOperands(text, "$$", ({ written, number, modifier, next }) => {
    if (written === "${:uid}") return String(call.sourceOffset);
    const operand = number === undefined ? undefined : texts.at(number);
    const constant = operand?.startsWith("$i") ? inputs[Number(operand.slice(2))].signedConstant : undefined;
    if (modifier === "n" && constant !== undefined) return String(-constant);
    // A digit would become part of the placeholder.
    if (operand === undefined || /\d/.test(next) || (modifier && modifier !== "c" && modifier !== "r"))
      throw new UnsupportedError(`'${written}' in inline assembly`, call);
    return operand;
  });
}

export function translateAssembly(
  call: CallInstruction,
  assembly: InlineAssembly,
  builder: BlockBuilder,
): Node[] {
  const operands = new AssemblyOperands(call, builder);
  const types = builder.state.pieceTypes(call.type);
  let argument = 0;
  for (const { role, indirect, codes } of parseConstraints(assembly.constraints)!) {
    if (role === "output" && !indirect) operands.addOutput(codes, types[operands.outputs.length]);
    else if (role !== "clobber") operands.addInput(codes, indirect, builder.nodeOf(call.operand(argument++)));
  }
  const body = substitute(call, assembly.text, operands).replace(/\n$/, "");
  const text = `// begin inline asm\n${body && `\t${body}\n`}\t// end inline asm`;
  const node = statement(builder.graph, text, builder.write(), operands.inputs, effectful | Trait.convergent);
  node.details = { ...node.details, defines: operands.outputs };
  return operands.outputs.map((register, index) => operands.read(register, types[index]));
}
