// Generic instructions whose result is one of their operands.
import type { OperandLike } from "../mir/operands.ts";
import type { VirtualRegister } from "../mir/registers.ts";
import { constantOf } from "./constant-folding.ts";

interface Constants {
  /** With this on the right, the result is the left operand. */
  readonly neutral?: bigint;
  /** With this on either side, the result is the constant. */
  readonly absorbing?: bigint;
  readonly commutes?: boolean;
}

const rules = new Map<string, Constants>([
  ["G_ADD", { neutral: 0n, commutes: true }],
  ["G_XOR", { neutral: 0n, commutes: true }],
  ["G_OR", { neutral: 0n, absorbing: -1n, commutes: true }],
  ["G_AND", { neutral: -1n, absorbing: 0n, commutes: true }],
  ["G_MUL", { neutral: 1n, absorbing: 0n, commutes: true }],
  ["G_UMULH", { absorbing: 0n, commutes: true }],
  ...["G_SUB", "G_PTR_ADD", "G_SHL", "G_LSHR", "G_ASHR"].map((opcode) => [opcode, { neutral: 0n }] as const),
]);

export function operandAsResult(opcode: string, uses: readonly OperandLike[]): VirtualRegister | undefined {
  const [left, right, third] = uses as VirtualRegister[];
  if (opcode === "G_SELECT") {
    const condition = constantOf(left);
    return right === third || condition ? right : condition === 0n ? third : undefined;
  }
  const rule = rules.get(opcode);
  const apply = (value: VirtualRegister, other: VirtualRegister): VirtualRegister | undefined => {
    const constant = constantOf(other);
    return constant === undefined
      ? undefined
      : constant === rule?.neutral
        ? value
        : constant === rule?.absorbing
          ? other
          : undefined;
  };
  return rule && (apply(left, right) ?? (rule.commutes ? apply(right, left) : undefined));
}
