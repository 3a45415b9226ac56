import { SetupError, type Problem } from "../setup-error.ts";
import type { Cursor } from "../syntax/cursor.ts";
import type { NumericVariable, Variables } from "../variables.ts";
import { ExpressionParser } from "./expression-parser.ts";
import type { Expression } from "./expression.ts";
import { isHexadecimal, isSameFormat, type Conversion, type NumberFormat } from "./format.ts";

/** The inside of `[[#%format, NAME: == expression]]`, where every part may be left out. */
interface NumericBlock {
  readonly format: NumberFormat;
  readonly variable?: NumericVariable;
  readonly expression?: Expression;
}

/** A written format. It may give a precision alone, as in `%.8`. */
type Specifier = Omit<NumberFormat, "conversion"> & { readonly conversion: Conversion | undefined };

const precisionLimit = 1_000_000;
const conversions: readonly Conversion[] = ["u", "d", "x", "X"];
const badSpecifier = "invalid matching format specification in expression";

function parsePrecision(cursor: Cursor): number {
  if (!cursor.take(".")) return 0;
  const digits = cursor.takeMatch(/^\d+/);
  if (!digits || Number(digits) > precisionLimit) throw cursor.error("invalid precision in format specifier");
  return Number(digits);
}

function parseSpecifier(block: Cursor): Specifier | undefined {
  // A comma after a parenthesis separates a call's arguments.
  const cursor = /^[^(,]*,/.test(block.rest) ? block.takeUntil(",") : undefined;
  if (!cursor) return undefined;
  if (!cursor.skipBlanks().dropTrailingBlanks().take("%")) throw cursor.error(badSpecifier);

  const flagOffset = cursor.position;
  const prefix = cursor.take("#") ? "0x" : "";
  const precision = parsePrecision(cursor);
  const conversion = conversions.find((letter) => cursor.take(letter));
  if (!conversion && !cursor.atEnd) throw cursor.error("invalid format specifier in expression");
  if (prefix && !isHexadecimal(conversion ?? "")) {
    throw cursor.error("alternate form only supported for hex values", flagOffset);
  }
  if (!cursor.skipBlanks().atEnd) throw cursor.error(badSpecifier);
  return { conversion, precision, prefix };
}

function parseConstraint(
  cursor: Cursor,
  variables: Variables,
  line: number | undefined,
): Expression | undefined {
  const hasOperator = cursor.skipBlanks().take("==");
  if (cursor.skipBlanks().atEnd) {
    if (hasOperator) throw cursor.error("empty numeric expression should not have a constraint");
    return undefined;
  }
  const expected = hasOperator ? "operand format" : "matching constraint or operand format";
  return new ExpressionParser(cursor.dropTrailingBlanks(), variables, line).parse(expected);
}

/** The format that the expression's variables share, if it has any. Adds disagreements to `conflicts`. */
function sharedFormat(
  expression: Expression,
  cursor: Cursor,
  conflicts: Problem[],
): NumberFormat | undefined {
  if (expression.kind === "constant") return expression.format;
  if (expression.kind === "variable") return expression.variable.format;

  const earlierConflicts = conflicts.length;
  const left = sharedFormat(expression.left, cursor, conflicts);
  const right = sharedFormat(expression.right, cursor, conflicts);
  if (conflicts.length === earlierConflicts && left && right && !isSameFormat(left, right)) {
    const message =
      `implicit format conflict between '${expression.left.text}' (%${left.conversion}) ` +
      `and '${expression.right.text}' (%${right.conversion}), need an explicit format specifier`;
    conflicts.push(cursor.problem(message, expression.offset));
  }
  return left ?? right;
}

function chooseFormat(
  specifier: Specifier | undefined,
  expression: Expression | undefined,
  cursor: Cursor,
): NumberFormat {
  const { conversion, precision = 0, prefix = "" } = specifier ?? {};
  if (conversion) return { conversion, precision, prefix };
  const conflicts: Problem[] = [];
  const format = expression && sharedFormat(expression, cursor, conflicts);
  if (conflicts.length > 0) throw new SetupError(conflicts);
  return format ?? { conversion: "u", precision, prefix };
}

function parseDefinedVariable(
  cursor: Cursor,
  format: NumberFormat,
  variables: Variables,
  line: number | undefined,
): NumericVariable {
  const start = cursor.skipBlanks().position;
  const name = cursor.expectName();
  if (name.startsWith("@")) throw cursor.error("definition of pseudo numeric variable unsupported", start);
  if (variables.strings.get(name)?.isDefined) {
    throw cursor.error(`string variable with name '${name}' already exists`, start);
  }
  if (!cursor.skipBlanks().atEnd) throw cursor.error("unexpected characters after numeric variable name");

  const variable = variables.numeric(name, format, line);
  if (!isSameFormat(variable.format, format))
    throw cursor.error("format different from previous variable definition");
  return variable;
}

/** Parses what follows the `#`. `line` is undefined for a block on the command line. */
export function parseNumericBlock(
  cursor: Cursor,
  variables: Variables,
  line: number | undefined,
): NumericBlock {
  const specifier = parseSpecifier(cursor);
  const name = cursor.takeUntil(":");
  const expression = parseConstraint(cursor, variables, line);
  const format = chooseFormat(specifier, expression, cursor);
  return { format, expression, variable: name && parseDefinedVariable(name, format, variables, line) };
}

/** Parses the older `[[@LINE+1]]`, which has no `#`. */
export function parseLineBlock(cursor: Cursor, variables: Variables, line: number | undefined): Expression {
  // It cannot have a format, but a comma in it is reported as a bad one.
  parseSpecifier(cursor);
  return new ExpressionParser(cursor, variables, line).parseLineOffset();
}
