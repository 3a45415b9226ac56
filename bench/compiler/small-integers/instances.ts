// Writes a small function that has the shape of a pattern.
import {
  parsePattern,
  type OperationShape,
  type Shape,
} from "../../../compiler/analysis/values/pattern-syntax.ts";
import { Flag, integerPredicates, opcodes, type Opcode } from "../../../compiler/ir/opcodes.ts";
import type { Choose } from "./evaluate.ts";

export interface Recipe {
  readonly widths: readonly number[];
  /** Whether to go beyond the pattern: more flags, expressions and constants for its variables, and a test before it. */
  readonly embellishes: boolean;
}

/** Thrown where the choices so far give the function no valid types. */
class Mismatch extends Error {}
const mismatch = new Mismatch();

const fillers = parsePattern(
  "add|sub|mul|and|or|xor|shl|lshr|ashr|udiv|sdiv|urem|srem|icmp|umin|umax|smin|smax|zext|sext|trunc|select|phi|ctpop|ctlz|cttz|abs|uadd.sat|usub.sat|sadd.sat|ssub.sat|fshl|freeze()",
);
const tests = parsePattern("icmp()");
const anything: Shape = { kind: "variable", name: "_" };
const variableLimit = 4;

function operandCount(operator: string): number {
  if (/^(select|llvm\.(fsh[lr]|[su]mul\.fix.*))$/.test(operator)) return 3;
  return /^(trunc|[sz]ext|bitcast|freeze|extractvalue|llvm\.(ctpop|bswap|bitreverse))$/.test(operator)
    ? 1
    : 2;
}

class Writer {
  readonly lines: string[] = [];
  readonly parameters: string[] = [];
  private readonly bound = new Map<string, { text: string; bits: number }>();
  private readonly values: { text: string; bits: number }[] = [];
  private block = "entry";
  private depth = 0;
  private readonly choose: Choose;
  private readonly recipe: Recipe;

  constructor(choose: Choose, recipe: Recipe) {
    this.choose = choose;
    this.recipe = recipe;
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw mismatch;
    return items[this.choose(items.length)];
  }

  /** True one time in `times`, when embellishing. */
  rarely(times: number): boolean {
    return this.recipe.embellishes && this.choose(times) === 0;
  }

  write(shape: Shape, bits: number): string {
    if (shape.kind === "operation") return this.operation(shape, bits);
    if (shape.kind === "literal") return literalText(shape.name, bits);
    const known = this.bound.get(shape.name);
    if (known && known.bits !== bits) throw mismatch;
    const text =
      known?.text ?? (shape.kind === "named" ? this.write(shape.shape, bits) : this.leaf(shape, bits));
    if (shape.name !== "_") this.bound.set(shape.name, { text, bits });
    return text;
  }

  /** `beforeIt` runs once the operands exist. */
  operation(shape: OperationShape, bits: number, beforeIt?: () => void): string {
    const { operator } = shape;
    const widths = this.operandWidths(operator, bits);
    const operands = widths.map((width, index) => {
      const isImmediate =
        (index === 1 && /^llvm\.(abs|ct[lt]z)$/.test(operator)) || (index === 2 && operator.includes(".fix"));
      return isImmediate
        ? `${this.choose(index === 1 ? 2 : bits)}`
        : this.write(shape.operands[index] ?? anything, width);
    });
    beforeIt?.();
    const expression = this.expression(shape, operands, widths, bits);
    const text = `%v${this.lines.length}`;
    this.lines.push(`${text} = ${expression}`);
    if (!operator.endsWith("overflow")) this.values.push({ text, bits });
    return text;
  }

  /** Makes what follows run only where a condition has one result. */
  guard(test: Shape, type: string): void {
    const condition = this.write(test, 1);
    const way = this.choose(3);
    if (way === 0) this.lines.push(`call void @llvm.assume(i1 ${condition})`);
    else
      this.lines.push(
        `br i1 ${condition}, ${way === 1 ? "label %in, label %out" : "label %out, label %in"}`,
        "out:",
        `ret ${type} poison`,
        `${(this.block = "in")}:`,
      );
  }

  /** Rules use the names `c` and `d` for constants whose lanes may differ. */
  private leaf({ kind, name }: { kind: string; name: string }, bits: number): string {
    const isConstant = kind === "integer" || (/^[cd]$/.test(name) && bits > 1);
    return isConstant ? this.constant(bits) : this.variable(bits);
  }

  private constant(bits: number): string {
    return `${this.choose(2 ** bits)}`;
  }

  private variable(bits: number): string {
    const earlier = this.values.filter((value) => value.bits === bits);
    if (this.rarely(40)) return this.pick(["undef", "poison"]);
    if (this.rarely(5)) return this.constant(bits);
    if (earlier.length > 0 && this.rarely(this.parameters.length < 2 ? 3 : 2)) return this.pick(earlier).text;
    if (this.depth < 2 && this.rarely(2)) {
      this.depth++;
      const text = this.write(
        this.pick(
          fillers.filter((shape) => bits === 1 || (shape.kind === "operation" && shape.operator !== "icmp")),
        ),
        bits,
      );
      this.depth--;
      return text;
    }
    if (this.recipe.embellishes && this.parameters.length >= variableLimit) return this.constant(bits);
    const text = `%a${this.parameters.length}`;
    const lower = bits > 1 && this.rarely(8) ? this.choose(2 ** bits) : undefined;
    const range =
      lower === undefined
        ? ""
        : `range(i${bits} ${lower}, ${(lower + 1 + this.choose(2 ** bits - 1)) % 2 ** bits}) `;
    this.parameters.push(`i${bits} ${range}${this.rarely(6) ? "noundef " : ""}${text}`);
    this.values.push({ text, bits });
    return text;
  }

  private operandWidths(operator: string, bits: number): number[] {
    const { widths } = this.recipe;
    const isComparison = operator === "icmp" || operator.endsWith("cmp");
    if (isComparison && (operator === "icmp") !== (bits === 1)) throw mismatch;
    if (operator === "extractvalue") return [bits === 1 ? this.pick(widths) : bits];
    if (operator === "select") return [1, bits, bits];
    const suits = (width: number): boolean =>
      isComparison || (operator === "trunc" ? width > bits : width < bits);
    const changesWidth = isComparison || operator === "trunc" || operator.endsWith("ext");
    const width = this.pick(changesWidth ? widths.filter(suits) : [bits]);
    const last = /^llvm\.(abs|ct[lt]z)$/.test(operator) ? 1 : operator.includes(".fix") ? 32 : width;
    return [...Array<number>(operandCount(operator) - 1).fill(width), last];
  }

  private expression(
    { operator, predicate, flags }: OperationShape,
    operands: readonly string[],
    widths: readonly number[],
    bits: number,
  ): string {
    const typed = operands.map((operand, index) => `i${widths[index]} ${operand}`);
    if (operator.startsWith("llvm."))
      return `call ${resultType(operator, bits)} @${operator}(${typed.join(", ")})`;
    if (operator === "extractvalue")
      return `extractvalue {i${widths[0]}, i1} ${operands[0]}, ${Number(bits === 1)}`;
    if (operator === "phi") {
      const [from, side, join] = [this.block, `side${this.lines.length}`, `join${this.lines.length}`];
      const condition = `%a${this.parameters.length}`;
      this.parameters.push(`i1 ${condition}`);
      this.lines.push(
        `br i1 ${condition}, label %${side}, label %${join}`,
        `${side}:`,
        `br label %${join}`,
        `${(this.block = join)}:`,
      );
      return `phi i${bits} [${operands[0]}, %${from}], [${operands[1]}, %${side}]`;
    }
    const allowed = (opcodes[operator as Opcode].flags ?? 0) & (Flag.reassoc - 1);
    const words = Object.entries(Flag)
      .filter(([, flag]) => flags & flag || (allowed & flag && this.rarely(4)))
      .map(([word]) => word);
    const head = [
      operator,
      ...words,
      ...(operator === "icmp" ? [predicate ?? this.pick(integerPredicates)] : []),
    ].join(" ");
    if (opcodes[operator as Opcode].group === "cast") return `${head} ${typed[0]} to i${bits}`;
    return `${head} ${(operator === "select" ? typed : [typed[0], ...operands.slice(1)]).join(", ")}`;
  }
}

const resultType = (operator: string, bits: number): string =>
  operator.endsWith("overflow") ? `{i${bits}, i1}` : `i${bits}`;

function literalText(word: string, bits: number): string {
  if ((word === "true" || word === "false") && bits !== 1) throw mismatch;
  return { signbit: `${2 ** (bits - 1)}`, maxsigned: `${2 ** (bits - 1) - 1}`, allones: "-1" }[word] ?? word;
}

/**
 * A function `@f` that returns the pattern's root, or nothing if the choices do not fit together. A test comes
 * before the root, and shares its variables.
 */
export function writeInstance(
  shape: OperationShape,
  choose: Choose,
  recipe: Recipe,
  test?: Shape,
): string | undefined {
  const writer = new Writer(choose, recipe);
  try {
    const bits =
      shape.operator === "llvm.bswap" ? 16 : shape.operator === "icmp" ? 1 : writer.pick(recipe.widths);
    const type = resultType(shape.operator, bits);
    const guard = test ?? (writer.rarely(4) ? tests[0] : undefined);
    const root = writer.operation(shape, bits, () => guard && writer.guard(guard, type));
    return [
      `define ${type} @f(${writer.parameters.join(", ")}) {`,
      "entry:",
      ...writer.lines,
      `ret ${type} ${root}`,
      "}",
      "",
    ].join("\n");
  } catch (error) {
    if (error === mismatch) return undefined;
    throw error;
  }
}

/** The same function on pairs, in which some constants have a second lane that is poison or undef. */
export function vectorised(text: string, choose: Choose): string | undefined {
  if (/br |assume|overflow|\.fix|abs|ct[lt]z|range/.test(text)) return undefined;
  const vectoriseLine = (line: string): string => {
    let element = "";
    return line.replace(/\bi\d+\b|(?<= )(-?\d+|true|false)\b/g, (word) => {
      if (word[0] === "i") return `<2 x ${(element = word)}>`;
      return `<${element} ${word}, ${element} ${["poison", "poison", "undef", word, word, word][choose(6)]}>`;
    });
  };
  return text.split("\n").map(vectoriseLine).join("\n");
}
