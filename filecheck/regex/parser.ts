import type { ByteString } from "../../support/bytes.ts";
import { Cursor } from "../../support/cursor.ts";
import { readBracket } from "./bracket.ts";
import { anyButNewline, lowerCase, setOfBytes } from "./byte-set.ts";
import { RegexSyntaxError, sequence, unrolledSize, type Group, type Tree } from "./tree.ts";

const largestCount = 255;
const deepestNesting = 200;
const largestSize = 1_000_000;
const digit = /\d/;
const digits = /\d+/y;
const plainText = /[^^$.[()|*+?{\\]+(?![*+?{])/y;
const badCount = "invalid repetition count(s)";
const badOperand = "repetition-operator operand invalid";
const unbalancedParentheses = "parentheses not balanced";

/** Parses POSIX extended regular expressions. Those given to one parser share their group numbers. */
export class Parser {
  /** How many parts the last expression has once its repetitions are written out. */
  size = 0;
  private readonly ignoreCase: boolean;
  /** A group is undefined until it is closed. */
  private readonly groups: (Group | undefined)[] = [];
  private cursor = new Cursor("");
  private depth = 0;

  constructor(ignoreCase: boolean) {
    this.ignoreCase = ignoreCase;
  }

  parse(source: ByteString): Tree {
    this.cursor = new Cursor(source);
    const tree = this.alternation("");
    this.size = unrolledSize(tree, largestSize);
    if (this.size > largestSize)
      throw new RegexSyntaxError(`more than ${largestSize} parts once its repetitions are written out`);
    return tree;
  }

  /** Parses the source as if it stood in parentheses. */
  parseGroup(source: ByteString): Group {
    return this.group(() => this.parse(source));
  }

  literal(text: ByteString): Tree {
    return { kind: "literal", text: this.ignoreCase ? lowerCase(text) : text };
  }

  private group(readBody: () => Tree): Group {
    const index = this.groups.push(undefined) - 1;
    return (this.groups[index] = { kind: "group", index, body: readBody() });
  }

  private alternation(closer: string): Tree {
    const items = [this.branch(closer)];
    while (this.cursor.accept("|")) items.push(this.branch(closer));
    return items.length === 1 ? items[0] : { kind: "alternation", items };
  }

  private branch(closer: string): Tree {
    const { cursor } = this;
    const items: Tree[] = [];
    while (!cursor.atEnd && cursor.peek() !== "|" && cursor.peek() !== closer) {
      const item = this.plainText() ?? this.repeatedAtom();
      const previous = items.at(-1);
      if (item.kind === "literal" && previous?.kind === "literal") {
        items[items.length - 1] = { kind: "literal", text: previous.text + item.text };
      } else if (item.kind !== "repeat" || item.max > 0) {
        items.push(item);
      }
    }
    if (items.length === 0) throw new RegexSyntaxError("empty (sub)expression");
    return sequence(items);
  }

  /** Takes at once the ordinary characters that no repetition applies to. */
  private plainText(): Tree | undefined {
    const text = this.cursor.takeMatch(plainText);
    return text === "" ? undefined : this.literal(text);
  }

  private seesRepetition(): boolean {
    const next = this.cursor.peek();
    return next === "*" || next === "+" || next === "?" || (next === "{" && digit.test(this.cursor.peek(1)));
  }

  private repeatedAtom(): Tree {
    if (this.seesRepetition()) throw new RegexSyntaxError(badOperand);
    if (this.cursor.accept("^")) return { kind: "anchor", anchor: "lineStart" };
    const atom = this.atom();
    if (!this.seesRepetition()) return atom;

    const operator = this.cursor.take();
    const [min, max] =
      operator === "{" ? this.bounds() : [operator === "+" ? 1 : 0, operator === "?" ? 1 : Infinity];
    if (atom.kind !== "literal") return { kind: "repeat", body: atom, min, max };
    return { kind: "repeat", body: { kind: "set", set: setOfBytes(atom.text) }, min, max };
  }

  private bounds(): [number, number] {
    const { cursor } = this;
    const min = this.count();
    let max = min;
    if (cursor.accept(",")) max = digit.test(cursor.peek()) ? this.count() : Infinity;
    if (min > max) throw new RegexSyntaxError(badCount);
    if (cursor.accept("}")) return [min, max];
    throw new RegexSyntaxError(cursor.text.includes("}", cursor.offset) ? badCount : "braces not balanced");
  }

  private count(): number {
    const count = Number(this.cursor.takeMatch(digits));
    if (count > largestCount) throw new RegexSyntaxError(badCount);
    return count;
  }

  private atom(): Tree {
    const { cursor } = this;
    const character = cursor.take();
    switch (character) {
      case "(":
        return this.parenthesised();
      case ")":
        throw new RegexSyntaxError(unbalancedParentheses);
      case "$":
        return { kind: "anchor", anchor: "lineEnd" };
      case ".":
        return { kind: "set", set: anyButNewline };
      case "[":
        if (cursor.accept("[:<:]]")) return { kind: "anchor", anchor: "wordStart" };
        if (cursor.accept("[:>:]]")) return { kind: "anchor", anchor: "wordEnd" };
        return { kind: "set", set: readBracket(cursor, this.ignoreCase) };
      case "\\":
        return this.escape();
      default:
        return this.literal(character);
    }
  }

  private parenthesised(): Tree {
    const { cursor } = this;
    if (++this.depth > deepestNesting)
      throw new RegexSyntaxError(`parentheses nested more than ${deepestNesting} deep`);
    const group = this.group(() => (cursor.atEnd || cursor.sees(")") ? sequence([]) : this.alternation(")")));
    if (!cursor.accept(")")) throw new RegexSyntaxError(unbalancedParentheses);
    this.depth--;
    return group;
  }

  private escape(): Tree {
    if (this.cursor.atEnd) throw new RegexSyntaxError("trailing backslash (\\)");
    const character = this.cursor.take();
    if (character < "1" || character > "9") return this.literal(character);
    const group = this.groups[Number(character) - 1];
    if (!group) throw new RegexSyntaxError("invalid backreference number");
    return { kind: "backreference", group };
  }
}
