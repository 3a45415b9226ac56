import { Cursor } from "../../support/cursor.ts";
import {
  ShellSyntaxError,
  type Connector,
  type Dialect,
  type RedirectOperator,
  type Word,
} from "./syntax.ts";

export type Token =
  | { readonly kind: "word"; readonly word: Word }
  | { readonly kind: "redirect"; readonly operator: RedirectOperator; readonly descriptor?: number }
  | { readonly kind: Connector | "|" | "|&" | "(" | ")" | "end" };

const patterns = {
  lit: { blanks: /\s*/y, plain: /[^\s|&;<>'"\\()]+/y },
  bash: { blanks: /[ \t]*/y, plain: /[^ \t|&;<>'"\\()]+/y },
};
const redirectOperator = /&>>|&>|>>|>&|<&|<>|<|>/y;
const controlOperator = /&&|\|\||\|&|[|&;]/y;
const doubleQuoted = /"([^"\\]*(?:\\.[^"\\]*)*)"/sy;
const singleQuoted = /'([^']*)'/y;
const assignmentStart = /[A-Za-z_]\w*=/y;
const globCharacter = /[*?]/;
/** What follows a word when lit would still take a leading `*` or `?` as a glob. */
const wordEnd = /\s|\)|$/y;
const specialToBash = /[$`*?[{}!\n]|^[#~]|[=:]~/;

/** Splits a line into tokens. The parser says where a command starts, since `(` is special only there. */
export class Lexer extends Cursor {
  private readonly dialect: Dialect;
  private subshellDepth = 0;
  /** Parentheses that are ordinary text and not yet closed. */
  private textDepth = 0;

  constructor(text: string, dialect: Dialect) {
    super(text);
    this.dialect = dialect;
  }

  next(atCommandStart = false): Token {
    this.match(patterns[this.dialect].blanks);
    const character = this.text[this.offset];
    if (character === undefined) return { kind: "end" };
    if (character === "(" ? atCommandStart && this.dialect === "lit" : this.closesSubshell()) {
      this.offset++;
      this.subshellDepth += character === "(" ? 1 : -1;
      this.textDepth = 0;
      return { kind: character === "(" ? "(" : ")" };
    }
    if (!"<>&|;".includes(character)) return this.word();
    return this.redirect(undefined) ?? { kind: this.match(controlOperator)?.[0] as Connector | "|" | "|&" };
  }

  private closesSubshell(): boolean {
    return this.text[this.offset] === ")" && this.subshellDepth > 0 && this.textDepth === 0;
  }

  private redirect(descriptor: number | undefined): Token | undefined {
    const operator = this.match(redirectOperator)?.[0] as RedirectOperator | undefined;
    return operator && { kind: "redirect", operator, descriptor };
  }

  private refuseInBash(isSpecial: boolean): void {
    if (isSpecial && this.dialect === "bash") throw new ShellSyntaxError("the line needs bash");
  }

  private word(): Token {
    const start = this.offset;
    const isAssignment = this.seesMatch(assignmentStart);
    let text = "";
    let unquoted = "";
    for (;;) {
      const plain = this.match(patterns[this.dialect].plain)?.[0] ?? this.parenthesis();
      const piece = plain ?? this.quoted(this.offset === start);
      if (piece === undefined) break;
      text += piece;
      unquoted += plain ?? "_";
    }
    this.refuseInBash(specialToBash.test(unquoted));

    const isBare = text.length === this.offset - start && text === unquoted;
    const following = this.text[this.offset];
    if (
      (following === "<" || following === ">") &&
      /^\d+$/.test(text) &&
      (isBare || this.dialect === "lit")
    ) {
      return this.redirect(Number(text)) as Token;
    }
    // lit overlooks a leading wildcard unless the word stands bare between blanks.
    const isGlob = globCharacter.test(isBare && this.seesMatch(wordEnd) ? unquoted : unquoted.slice(1));
    return { kind: "word", word: { text, isGlob, isAssignment } };
  }

  private parenthesis(): string | undefined {
    const character = this.text[this.offset];
    if ((character !== "(" && character !== ")") || this.closesSubshell()) return undefined;
    this.refuseInBash(true);
    this.textDepth = Math.max(0, this.textDepth + (character === "(" ? 1 : -1));
    this.offset++;
    return character;
  }

  /** The text of the quotation or escape that starts here, if one does. */
  private quoted(startsWord: boolean): string | undefined {
    const character = this.text[this.offset];
    if (character === "\\") return this.escape(startsWord);
    if (character !== '"' && character !== "'") return undefined;

    const body = this.match(character === '"' ? doubleQuoted : singleQuoted)?.[1];
    if (body === undefined) throw new ShellSyntaxError(`missing closing ${character}`);
    if (character === "'") return body;
    this.refuseInBash(/[$`\n]/.test(body));
    return body.replace(/\\(["\\$])/g, "$1");
  }

  private escape(startsWord: boolean): string {
    // In lit, a backslash that starts a word is an ordinary character.
    if (!startsWord || this.dialect === "bash") this.offset++;
    const character = this.text[this.offset++];
    if (character === undefined) throw new ShellSyntaxError("a backslash ends the line");
    this.refuseInBash(character === "\n");
    return character;
  }
}
