// Patterns are written as nested calls, such as `or(r@xor(a, b), and(a, not(b)))`. docs/simplification.md lists the forms.
import {
  Flag,
  integerPredicates,
  opcodes,
  swappedPredicate,
  type IntegerPredicate,
} from "../../ir/opcodes.ts";
import { isCommutative } from "./term.ts";

export interface OperationShape {
  readonly kind: "operation";
  readonly operator: string;
  readonly predicate: IntegerPredicate | undefined;
  /** It may have more than these. */
  readonly flags: number;
  readonly operands: readonly Shape[];
  /** Whether the first two operands are in the opposite order to the text's. */
  readonly swapped: boolean;
}

/** One way to match a pattern, with no choices left in it. */
export type Shape =
  | OperationShape
  | { readonly kind: "variable" | "integer" | "literal"; readonly name: string }
  | { readonly kind: "named"; readonly name: string; readonly shape: Shape };

const literal = /^(-?\d.*|poison|undef|true|false|signbit|maxsigned|allones|nan|-?inf)$/;

/** Each stands for one or more patterns, in which `$0` and `$1` are its operands. */
const abbreviations: Readonly<Record<string, readonly string[] | undefined>> = {
  not: ["xor($0, -1)"],
  neg: ["sub(0, $0)"],
  both: ["and($0, $1)", "select($0, $1, false)", "select($1, $0, false)"],
  either: ["or($0, $1)", "select($0, true, $1)", "select($1, true, $0)"],
  negated: ["fneg($0)", "fsub(-0.0, $0)", "fsub[nsz](0.0, $0)"],
};

export function isLiteral(word: string): boolean {
  return literal.test(word);
}

function combinations(choices: readonly (readonly Shape[])[]): Shape[][] {
  return choices.reduce<Shape[][]>(
    (lists, shapes) => lists.flatMap((list) => shapes.map((shape) => [...list, shape])),
    [[]],
  );
}

function orders(word: string, flags: number, operands: readonly Shape[]): OperationShape[] {
  const predicate = integerPredicates.find((name) => name === word);
  const operator = predicate ? "icmp" : word in opcodes || word.startsWith("llvm.") ? word : `llvm.${word}`;
  const written: OperationShape = { kind: "operation", operator, predicate, flags, operands, swapped: false };
  if (operands.length < 2 || !isCommutative(operator)) return [written];
  const [first, second, ...rest] = operands;
  return [
    written,
    {
      ...written,
      predicate: predicate && swappedPredicate(predicate),
      operands: [second, first, ...rest],
      swapped: true,
    },
  ];
}

class PatternParser {
  private readonly tokens: string[];
  private readonly parameters: readonly (readonly Shape[])[];

  constructor(text: string, parameters: readonly (readonly Shape[])[] = []) {
    this.tokens = text.match(/[-\w.$|]+|\S/g) ?? [];
    this.parameters = parameters;
  }

  shapes(): readonly Shape[] {
    const word = this.word();
    if (this.take("@")) return this.shapes().map((shape) => ({ kind: "named", name: word, shape }));
    const flags = this.take("[") ? this.list("]", () => this.flag()).reduce((all, flag) => all | flag) : 0;
    if (!this.take("(")) return word.split("|").flatMap((name) => this.leaf(name));
    const operands = this.list(")", () => this.shapes());
    return word
      .split("|")
      .flatMap(
        (name) =>
          abbreviations[name]?.flatMap((text) => new PatternParser(text, operands).shapes()) ??
          combinations(operands).flatMap((list) => orders(name, flags, list)),
      );
  }

  private leaf(name: string): readonly Shape[] {
    if (name[0] === "$") return this.parameters[Number(name.slice(1))];
    return [{ kind: isLiteral(name) ? "literal" : /^[A-Z]/.test(name) ? "integer" : "variable", name }];
  }

  private flag(): number {
    const name = this.word();
    if (!(name in Flag)) throw new Error(`a pattern has the unknown flag ${name}`);
    return Flag[name as keyof typeof Flag];
  }

  private list<Item>(end: string, item: () => Item): Item[] {
    const items: Item[] = [];
    for (; !this.take(end); this.take(",")) items.push(item());
    return items;
  }

  private word(): string {
    const word = this.tokens.shift();
    if (word === undefined) throw new Error("a pattern ends too soon");
    return word;
  }

  private take(token: string): boolean {
    return this.tokens[0] === token && this.tokens.shift() !== undefined;
  }
}

/** Every shape that a pattern stands for: each alternative, with commutative operands in each order. */
export function parsePattern(text: string): readonly Shape[] {
  return new PatternParser(text).shapes();
}
