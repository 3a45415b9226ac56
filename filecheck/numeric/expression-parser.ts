import type { ByteString } from "../../support/bytes.ts";
import { isDigit } from "../ascii.ts";
import type { Cursor } from "../syntax/cursor.ts";
import type { Variables } from "../variables.ts";
import { functions, type Expression, type Operator } from "./expression.ts";
import { unsignedFormat } from "./format.ts";

/** Expressions are parsed and evaluated by recursion, so their size is bounded. */
const operandLimit = 1000;

const infixOperators = new Map([
  ["+", functions.get("add")],
  ["-", functions.get("sub")],
]);
const decimalDigits = /^\d+/;
const digitsInAnyBase =
  /^(?:0[xX](?=.)[\da-fA-F]*|0[bB](?=.)[01]*|0o(?=.)[0-7]*|0(?![xXbBo])[0-7]*|[1-9]\d*)/s;

function valueInAnyBase(digits: ByteString): bigint {
  if (digits[0] !== "0" || digits.length === 1) return BigInt(digits);
  if (isDigit(digits.charCodeAt(1))) return BigInt(`0o${digits}`);
  return digits.length === 2 ? 0n : BigInt(digits);
}

function endsArgument(cursor: Cursor): boolean {
  const { next } = cursor.skipBlanks();
  return next === "" || next === "," || next === ")";
}

/** Parses the expression of one numeric block. Its operators have one precedence, from left to right. */
export class ExpressionParser {
  private readonly cursor: Cursor;
  private readonly variables: Variables;
  /** The line in the check file, if that is where the expression is. */
  private readonly line: number | undefined;
  private operands = 0;

  constructor(cursor: Cursor, variables: Variables, line: number | undefined) {
    this.cursor = cursor;
    this.variables = variables;
    this.line = line;
  }

  /** Parses all that is left. `expected` says in an error what it could have started with. */
  parse(expected: string): Expression {
    const start = this.cursor.position;
    let expression = this.operand(expected);
    while (!this.cursor.atEnd) expression = this.infix(expression, start, () => this.operand());
    return expression;
  }

  /** Parses the older form without `#`, which is `@LINE` and at most one decimal offset. */
  parseLineOffset(): Expression {
    const { cursor } = this;
    const start = cursor.position;
    const name = cursor.expectName();
    if (cursor.next === "(") throw cursor.error("unexpected function call", start);
    const line = this.variable(name, start);
    if (cursor.atEnd) return line;

    const sum = this.infix(line, start, () => {
      if (cursor.next === "(") throw cursor.error("parenthesized expression not permitted here");
      return this.constant(decimalDigits, BigInt, "operand format");
    });
    if (!cursor.atEnd) throw cursor.error(`unexpected characters at end of expression '${cursor.rest}'`);
    return sum;
  }

  private infix(left: Expression, start: number, parseRight: () => Expression): Expression {
    const cursor = this.cursor.skipBlanks();
    const apply = infixOperators.get(cursor.next);
    if (!apply) throw cursor.error(`unsupported operation '${cursor.next}'`);
    cursor.position++;
    this.expectMore();
    const right = parseRight();
    return { kind: "operation", offset: start, text: cursor.textFrom(start), apply, left, right };
  }

  private expectMore(): void {
    if (this.cursor.skipBlanks().atEnd) throw this.cursor.error("missing operand in expression");
  }

  private operand(expected = "operand format"): Expression {
    const { cursor } = this;
    if (++this.operands > operandLimit)
      throw cursor.error(`expression has more than ${operandLimit} operands`);
    if (cursor.take("(")) return this.parenthesized();

    const start = cursor.position;
    const name = cursor.takeName();
    if (name === undefined) return this.constant(digitsInAnyBase, valueInAnyBase, expected);
    const end = cursor.position;
    if (!cursor.skipBlanks().take("(")) {
      cursor.position = end;
      return this.variable(name, start);
    }
    const apply = functions.get(name);
    if (!apply) throw cursor.error(`call to undefined function '${name}'`, start);
    return this.call(apply, name, start);
  }

  private constant(syntax: RegExp, valueOf: (digits: ByteString) => bigint, expected: string): Expression {
    const { cursor } = this;
    const offset = cursor.position;
    const isNegative = cursor.take("-");
    const digits = cursor.takeMatch(syntax);
    if (!digits) throw cursor.error(`invalid ${expected}`, offset);
    const value = valueOf(digits);
    return { kind: "constant", offset, text: cursor.textFrom(offset), value: isNegative ? -value : value };
  }

  private variable(name: ByteString, offset: number): Expression {
    const { cursor, line } = this;
    if (name === "@LINE" && line !== undefined) {
      return { kind: "constant", offset, text: name, value: BigInt(line), format: unsignedFormat };
    }
    if (name.startsWith("@") && name !== "@LINE") {
      throw cursor.error(`invalid pseudo numeric variable '${name}'`, offset);
    }
    const variable = this.variables.numeric(name, unsignedFormat);
    if (line !== undefined && variable.definitionLine === line) {
      throw cursor.error(`numeric variable '${name}' defined earlier in the same CHECK directive`, offset);
    }
    return { kind: "variable", offset, text: name, variable };
  }

  private parenthesized(): Expression {
    const { cursor } = this;
    this.expectMore();
    let expression = this.operand();
    while (!cursor.skipBlanks().take(")")) {
      if (cursor.atEnd) throw cursor.error("missing ')' at end of nested expression");
      // LLVM's messages quote a nested operation from its operator on.
      expression = this.infix(expression, cursor.position, () => this.operand());
    }
    return expression;
  }

  private call(apply: Operator, name: ByteString, start: number): Expression {
    const cursor = this.cursor.skipBlanks();
    const operands: Expression[] = [];
    if (cursor.next !== ")") {
      while (!cursor.skipBlanks().atEnd) {
        operands.push(this.argument());
        if (!cursor.take(",")) break;
      }
    }
    if (!cursor.take(")")) throw cursor.error("missing ')' at end of call expression");
    if (operands.length !== 2) {
      throw cursor.error(`function '${name}' takes 2 arguments but ${operands.length} given`, start);
    }
    const [left, right] = operands;
    // LLVM's messages quote what follows a call in place of the call.
    return { kind: "operation", offset: cursor.position, text: cursor.rest, apply, left, right };
  }

  private argument(): Expression {
    const { cursor } = this;
    if (endsArgument(cursor)) throw cursor.error("missing argument");
    const start = cursor.position;
    let expression = this.operand();
    while (!endsArgument(cursor)) expression = this.infix(expression, start, () => this.operand());
    return expression;
  }
}
