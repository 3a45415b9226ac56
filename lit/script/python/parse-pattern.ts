import { Cursor } from "../../../support/cursor.ts";
import { ScriptError } from "../script-error.ts";
import {
  controlEscapes,
  type Category,
  type PatternNode,
  type PatternTree,
  type SetMember,
} from "./pattern-tree.ts";

const quantifier = /(?:([*+?])|\{(\d+)\}|\{(\d*),(\d*)\})([?+]?)/y;
const shortQuantifiers: Record<string, [number, number]> = {
  "*": [0, Infinity],
  "+": [1, Infinity],
  "?": [0, 1],
};
const newline: SetMember = { kind: "range", first: 10, last: 10 };

/** Parses a regular expression in the dialect of Python's `re`. */
export function parsePattern(source: string): PatternTree {
  return new PatternParser(source).parse();
}

class PatternParser extends Cursor {
  private flags = "";
  private groupCount = 0;
  private readonly groupNames = new Map<string, number>();

  parse(): PatternTree {
    for (let found; (found = this.match(/\(\?([aimsux]+)\)/y));) this.flags += found[1];
    if (this.has("i") && this.has("a")) this.refuse("ignoring case in ASCII only");
    const root = this.choice();
    if (!this.atEnd) this.fail("unbalanced parenthesis");
    return { root, ignoreCase: this.has("i"), groupCount: this.groupCount, groupNames: this.groupNames };
  }

  private fail(problem: string): never {
    throw new ScriptError(`${problem} at position ${this.offset}`);
  }

  private refuse(feature: string): never {
    throw new ScriptError(`${feature} is not supported`);
  }

  private has(flag: string): boolean {
    return this.flags.includes(flag);
  }

  private choice(): PatternNode {
    const items = [this.sequence()];
    while (this.accept("|")) items.push(this.sequence());
    return items.length === 1 ? items[0] : { kind: "choice", items };
  }

  private sequence(): PatternNode {
    const items: PatternNode[] = [];
    for (this.skipComments(); !this.atEnd && !this.sees("|") && !this.sees(")"); this.skipComments()) {
      items.push(this.repeated(this.atom()));
    }
    return { kind: "sequence", items };
  }

  private skipComments(): void {
    this.match(this.has("x") ? /(?:[ \t-\r]|#[^\n]*|\(\?#[^)]*\))*/y : /(?:\(\?#[^)]*\))*/y);
  }

  private repeated(body: PatternNode): PatternNode {
    this.skipComments();
    const found = this.match(quantifier);
    if (!found) return body;
    if (body.kind === "anchor" || body.kind === "boundary") this.fail("nothing to repeat");
    const [, symbol, exactly, least, most, mode] = found;
    const [min, max] = shortQuantifiers[symbol] ?? [
      Number(exactly ?? least),
      Number(exactly ?? (most || Infinity)),
    ];
    if (min > max) this.fail("min repeat greater than max repeat");
    if (mode === "+") this.refuse("a possessive repeat");
    return { kind: "repeat", min, max, lazy: mode === "?", body };
  }

  private atom(): PatternNode {
    if (this.match(quantifier)) this.fail("nothing to repeat");
    if (this.accept("(")) return this.group();
    if (this.accept("[")) return this.set();
    if (this.accept("\\")) return this.escape();
    if (this.accept(".")) return { kind: "set", negated: true, members: this.has("s") ? [] : [newline] };
    if (this.accept("^")) return { kind: "anchor", anchor: this.has("m") ? "lineStart" : "start" };
    if (this.accept("$")) return { kind: "anchor", anchor: this.has("m") ? "lineEnd" : "endOrFinalNewline" };
    return { kind: "character", code: this.character() };
  }

  private character(): number {
    const code = this.text.codePointAt(this.offset) ?? this.fail("unexpected end of pattern");
    this.offset += code > 0xffff ? 2 : 1;
    return code;
  }

  private group(): PatternNode {
    if (!this.accept("?")) return this.capture();
    const name = this.match(/P<([\p{ID_Start}_]\p{ID_Continue}*)>/uy)?.[1];
    if (name) return this.capture(name);
    const referenced = this.match(/P=([^)]+)\)/y)?.[1];
    if (referenced) return this.reference(this.groupNames.get(referenced));
    const look = this.match(/(<?)([=!])/y);
    if (look)
      return { kind: "look", behind: look[1] === "<", negated: look[2] === "!", body: this.groupBody() };
    const scoped = this.match(/([aimsux]*)(?:-([imsx]+))?:/y);
    if (scoped) return this.groupWithFlags(scoped[1], scoped[2] ?? "");
    if (this.sees(">")) this.refuse("an atomic group");
    if (this.sees("(")) this.refuse("a conditional group");
    return this.fail("unknown extension");
  }

  private capture(name?: string): PatternNode {
    const group = ++this.groupCount;
    if (name && this.groupNames.has(name)) this.fail(`redefinition of group name '${name}'`);
    if (name) this.groupNames.set(name, group);
    return { kind: "capture", group, body: this.groupBody() };
  }

  private groupWithFlags(added: string, removed: string): PatternNode {
    const outer = this.flags;
    const dropped = new RegExp(`[${removed}${added.includes("u") ? "a" : ""}]`, "g");
    this.flags = outer.replace(dropped, "") + added;
    if (this.has("i") !== outer.includes("i")) this.refuse("ignoring case in only a part of a pattern");
    const body = this.groupBody();
    this.flags = outer;
    return body;
  }

  private groupBody(): PatternNode {
    const body = this.choice();
    if (!this.accept(")")) this.fail("missing ), unterminated subpattern");
    return body;
  }

  private reference(group: number | undefined): PatternNode {
    if (group === undefined || group > this.groupCount) this.fail("invalid group reference");
    return { kind: "reference", group };
  }

  private escape(): PatternNode {
    if (this.accept("A")) return { kind: "anchor", anchor: "start" };
    if (this.accept("Z") || this.accept("z")) return { kind: "anchor", anchor: "end" };
    const boundary = this.match(/[bB]/y)?.[0];
    if (boundary) return { kind: "boundary", negated: boundary === "B", ascii: this.has("a") };
    const group = this.match(/(?![0-7]{3})[1-9]\d?/y)?.[0];
    if (group) return this.reference(Number(group));
    const member = this.escapedMember();
    return member.kind === "range"
      ? { kind: "character", code: member.first }
      : { kind: "set", negated: false, members: [member] };
  }

  private escapedMember(): SetMember {
    const letter = this.match(/[dsw]/iy)?.[0];
    if (!letter) return single(this.escapedCharacter());
    const category = letter.toLowerCase() as Category;
    return { kind: "category", category, negated: letter !== category, ascii: this.has("a") };
  }

  private escapedCharacter(): number {
    const hexadecimal = this.match(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y)?.[0];
    if (hexadecimal) return parseInt(hexadecimal.slice(1), 16);
    if (this.match(/[4-7][0-7]{2}/y)) this.fail("octal escape value outside of range 0-0o377");
    const octal = this.match(/[0-7]{1,3}/y)?.[0];
    if (octal) return parseInt(octal, 8);
    if (this.sees("N{")) this.refuse("a character given by its name");
    const letter = this.match(/[a-zA-Z\d]/y)?.[0];
    if (!letter) return this.character();
    return controlEscapes[letter]?.charCodeAt(0) ?? this.fail(`bad escape \\${letter}`);
  }

  private set(): PatternNode {
    const negated = this.accept("^");
    const members: SetMember[] = [];
    do {
      const member = this.setMember();
      members.push(this.match(/-(?!\])/y) ? this.range(member, this.setMember()) : member);
    } while (!this.accept("]"));
    return { kind: "set", negated, members };
  }

  private setMember(): SetMember {
    if (this.atEnd) this.fail("unterminated character set");
    return this.accept("\\") ? this.escapedMember() : single(this.character());
  }

  private range(from: SetMember, to: SetMember): SetMember {
    if (from.kind !== "range" || to.kind !== "range" || from.first > to.first)
      this.fail("bad character range");
    return { kind: "range", first: from.first, last: to.first };
  }
}

function single(code: number): SetMember {
  return { kind: "range", first: code, last: code };
}
