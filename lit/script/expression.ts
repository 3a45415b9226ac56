import { Cursor } from "../../support/cursor.ts";
import { PythonPattern } from "./python/pattern.ts";
import { repr } from "./python/repr.ts";
import { ScriptError, withContext } from "./script-error.ts";

/** A boolean expression over features, as in REQUIRES and `%if`. */
export type Expression =
  | { readonly kind: "feature"; readonly name: string; readonly pattern?: PythonPattern }
  | { readonly kind: "not"; readonly operand: Expression }
  | { readonly kind: "and" | "or"; readonly operands: readonly Expression[] };

const tokenPattern = /\s*(&&|\|\||[()!]|(?:[-+=.\w]|\{\{.+?\}\})+)\s*/y;
const end = "";
const operators = new Set(["&&", "||", "(", ")", "!", end]);

export function parseExpression(text: string): Expression {
  return withContext(
    () => new ExpressionParser(text).parse(),
    (message) => new ScriptError(`${message}\nin expression: ${repr(text)}`),
  );
}

export function evaluate(expression: Expression, features: readonly string[]): boolean {
  switch (expression.kind) {
    case "feature": {
      const { name, pattern } = expression;
      if (!pattern) return name === "true" || features.includes(name);
      return pattern.occursIn("true") || features.some((feature) => pattern.occursIn(feature));
    }
    case "not":
      return !evaluate(expression.operand, features);
    case "and":
      return expression.operands.every((operand) => evaluate(operand, features));
    case "or":
      return expression.operands.some((operand) => evaluate(operand, features));
  }
}

/** The features that an expression mentions, as they are written. */
export function featuresIn(expression: Expression): string[] {
  if (expression.kind === "feature") return [expression.name];
  return expression.kind === "not" ? featuresIn(expression.operand) : expression.operands.flatMap(featuresIn);
}

function feature(name: string): Expression {
  if (!name.includes("{{")) return { kind: "feature", name };
  const parts = name.split(/\{\{(.+?)\}\}/);
  const source = parts
    .map((part, index) => (index % 2 === 0 ? PythonPattern.escape(part) : `(?:${part})`))
    .join("");
  return { kind: "feature", name, pattern: PythonPattern.of(`\\A(?:${source})\\Z`) };
}

function describe(token: string): string {
  return token === end ? "<end of expression>" : repr(token);
}

class ExpressionParser {
  private readonly cursor: Cursor;
  private token = end;

  constructor(text: string) {
    this.cursor = new Cursor(text);
  }

  parse(): Expression {
    this.advance();
    return this.alternativesUntil(end);
  }

  private advance(): void {
    const token = this.cursor.atEnd ? end : this.cursor.match(tokenPattern)?.[1];
    if (token === undefined) throw new ScriptError(`couldn't parse text: ${repr(this.cursor.rest)}`);
    this.token = token;
  }

  private accept(token: string): boolean {
    const found = this.token === token;
    if (found) this.advance();
    return found;
  }

  private unexpected(expected: string): never {
    throw new ScriptError(`expected: ${expected}\nhave: ${describe(this.token)}`);
  }

  private alternativesUntil(closing: string): Expression {
    const expression = this.list("or", "||", () => this.list("and", "&&", () => this.operand()));
    return this.accept(closing) ? expression : this.unexpected(describe(closing));
  }

  private list(kind: "and" | "or", operator: string, parseOperand: () => Expression): Expression {
    const operands = [parseOperand()];
    while (this.accept(operator)) operands.push(parseOperand());
    return operands.length === 1 ? operands[0] : { kind, operands };
  }

  private operand(): Expression {
    if (this.accept("!")) return { kind: "not", operand: this.operand() };
    if (this.accept("(")) return this.alternativesUntil(")");
    if (operators.has(this.token)) this.unexpected("'!', '(', '{{', or identifier");
    const operand = feature(this.token);
    this.advance();
    return operand;
  }
}
