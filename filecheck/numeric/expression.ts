import type { ByteString } from "../../support/bytes.ts";
import type { NumericVariable, Variable } from "../variables.ts";
import type { NumberFormat } from "./format.ts";

/** Undefined stands for a result that does not exist. */
export type Operator = (left: bigint, right: bigint) => bigint | undefined;

/** More than a million digits. Without a limit, a short expression could compute for minutes. */
const mostProductBits = 4_000_000;

function multiply(left: bigint, right: bigint): bigint | undefined {
  const product = left * right;
  return BigInt.asIntN(mostProductBits, product) === product ? product : undefined;
}

export const functions: ReadonlyMap<string, Operator> = new Map<string, Operator>([
  ["add", (left, right) => left + right],
  ["sub", (left, right) => left - right],
  ["mul", multiply],
  ["div", (left, right) => (right === 0n ? undefined : left / right)],
  ["max", (left, right) => (left < right ? right : left)],
  ["min", (left, right) => (left < right ? left : right)],
]);

/** The place and the text by which a message refers to an expression. */
interface Written {
  readonly offset: number;
  readonly text: ByteString;
}

export type Expression = Written &
  (
    | { readonly kind: "constant"; readonly value: bigint; readonly format?: NumberFormat }
    | { readonly kind: "variable"; readonly variable: NumericVariable }
    | {
        readonly kind: "operation";
        readonly apply: Operator;
        readonly left: Expression;
        readonly right: Expression;
      }
  );

/** Why there is no value: a variable has none, or the arithmetic gives none. */
export type EvaluationFailure =
  | { readonly kind: "undefined"; readonly name: ByteString; readonly offset: number }
  | { readonly kind: "overflow" };

export function describeFailure(failure: EvaluationFailure): ByteString {
  return failure.kind === "undefined" ? `undefined variable: ${failure.name}` : "overflow error";
}

/** Gives the value, or adds every reason why there is none to `failures`. */
export function evaluate(expression: Expression, failures: EvaluationFailure[]): bigint | undefined {
  if (expression.kind === "constant") return expression.value;
  if (expression.kind === "variable") {
    const { name, value } = expression.variable;
    if (value === undefined) failures.push({ kind: "undefined", name, offset: expression.offset });
    return value;
  }
  const left = evaluate(expression.left, failures);
  const right = evaluate(expression.right, failures);
  if (left === undefined || right === undefined) return undefined;
  const value = expression.apply(left, right);
  if (value === undefined) failures.push({ kind: "overflow" });
  return value;
}

export function variablesIn(expression: Expression): Variable[] {
  if (expression.kind === "operation")
    return [...variablesIn(expression.left), ...variablesIn(expression.right)];
  return expression.kind === "variable" ? [expression.variable] : [];
}
