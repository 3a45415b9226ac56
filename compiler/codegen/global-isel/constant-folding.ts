// Folds generic instructions whose operands are constants, with the IR's own arithmetic.
import { constantInt, type Constant } from "../../ir/constants.ts";
import { foldBinary } from "../../ir/fold/arithmetic.ts";
import { foldIntegerCompare } from "../../ir/fold/comparisons.ts";
import type { BinaryOpcode, IntegerPredicate } from "../../ir/opcodes.ts";
import { words } from "../../ir/table-file.ts";
import type { OperandLike } from "../mir/operands.ts";
import { typeOf, type Register, type VirtualRegister } from "../mir/registers.ts";
import { resultType, type GenericBuilder, type Result } from "./generic-builder.ts";

/** The signed value of a register that G_CONSTANT defines. */
export function constantOf(register: Register): bigint | undefined {
  const definition = register.kind === "virtual" ? register.definition : undefined;
  return definition?.opcode === "G_CONSTANT" ? definition.operand(1, "integer").value : undefined;
}

const binaryOpcodes = new Map<string, BinaryOpcode>([
  ["G_PTR_ADD", "add"],
  ...words("add sub mul and or xor shl lshr ashr udiv sdiv urem srem fadd fsub fmul fdiv frem").map(
    (name) => [`G_${name.toUpperCase()}`, name as BinaryOpcode] as const,
  ),
]);

/** A scalar is one lane. */
function constantLanes(builder: GenericBuilder, like: OperandLike): Constant[] | undefined {
  const definition = typeof like === "object" && like.kind === "virtual" ? like.definition : undefined;
  if (definition?.opcode === "G_FCONSTANT") return [definition.operand(1, "float").value];
  if (definition?.opcode === "G_CONSTANT") {
    const { bits, value } = definition.operand(1, "integer");
    return [constantInt(builder.fn.ir.context.integer(bits), value)];
  }
  if (definition?.opcode !== "G_BUILD_VECTOR") return undefined;
  const lanes = definition.registerOperands
    .slice(1)
    .flatMap(({ register }) => constantLanes(builder, register) ?? []);
  return lanes.length === typeOf(definition.register(0)).length && lanes.every((lane) => lane.kind === "int")
    ? lanes
    : undefined;
}

function laneOperation(
  opcode: string,
  first: OperandLike,
): ((left: Constant, right: Constant) => Constant | undefined) | undefined {
  if (typeof first === "object" && first.kind === "intpred")
    return (left, right) =>
      left.kind === "int" ? foldIntegerCompare(first.name as IntegerPredicate, left, right) : undefined;
  const binary = binaryOpcodes.get(opcode);
  return (
    binary &&
    ((left, right) =>
      binary.startsWith("f") === (left.kind === "float") ? foldBinary(binary, left, right) : undefined)
  );
}

export function foldConstants(
  builder: GenericBuilder,
  opcode: string,
  result: Result,
  uses: readonly OperandLike[],
): VirtualRegister | undefined {
  const operate = laneOperation(opcode, uses[0]);
  const right = operate && constantLanes(builder, uses[uses.length - 1]);
  const left = right && constantLanes(builder, uses[uses.length - 2]);
  if (!operate || !left || left[0].type !== right[0].type) return undefined;
  const type = resultType(result);
  if (type.addressSpace !== undefined && builder.fn.ir.parent.dataLayout.isNonIntegral(type.addressSpace))
    return undefined;
  const lanes = left.map((lane, index) => operate(lane, right[index]));
  const [first] = lanes;
  if (first?.kind === "float")
    return builder.build("G_FCONSTANT", [result], [{ kind: "float", value: first }])[0];
  const values = lanes.flatMap((lane) => (lane?.kind === "int" ? lane.value : []));
  if (values.length < lanes.length) return undefined;
  if (!type.isVector) return builder.constant(result, values[0]);
  return builder.merge(
    result,
    values.map((value) => builder.constant(type.element, value)),
  );
}
