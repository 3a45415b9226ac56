import { Lexer, type Token } from "./lexer.ts";
import {
  literalWord,
  ShellSyntaxError,
  type Command,
  type Connector,
  type Dialect,
  type Redirect,
  type Sequence,
  type Step,
  type Word,
} from "./syntax.ts";

const deepestNesting = 100;

const errorsToOutput: Redirect = {
  operator: ">&",
  descriptor: 2,
  target: literalWord("1"),
};

function isNegation({ text }: Word): boolean {
  return text === "not" || text === "!";
}

function isConnector(kind: Token["kind"]): kind is Connector {
  return kind === ";" || kind === "&&" || kind === "||" || kind === "&";
}

class Parser {
  private readonly lexer: Lexer;
  private token: Token;
  private depth = 0;

  constructor(text: string, dialect: Dialect) {
    this.lexer = new Lexer(text, dialect);
    this.token = this.lexer.next(true);
  }

  /** Reads pipelines up to the given token, which it leaves in place. */
  sequence(closer: "end" | ")"): Sequence {
    const steps: Step[] = [{ connector: ";", pipeline: this.pipeline() }];
    while (isConnector(this.token.kind)) {
      const connector = this.token.kind;
      if (this.advance(true).kind === ")" && connector === ";") break;
      steps.push({ connector, pipeline: this.pipeline() });
    }
    if (this.token.kind !== closer) throw this.unexpected();
    return steps;
  }

  private advance(atCommandStart = false): Token {
    return (this.token = this.lexer.next(atCommandStart));
  }

  private unexpected(): ShellSyntaxError {
    const { kind } = this.token;
    return new ShellSyntaxError(kind === "end" ? "unexpected end of line" : `unexpected ${kind}`);
  }

  private pipeline(): Command[] {
    const commands: Command[] = [];
    for (;;) {
      const command = this.command();
      const { kind } = this.token;
      commands.push(
        kind === "|&" ? { ...command, redirects: [...command.redirects, errorsToOutput] } : command,
      );
      if (kind !== "|" && kind !== "|&") return commands;
      this.advance(true);
    }
  }

  private command(): Command {
    const words: Word[] = [];
    const redirects: Redirect[] = [];
    let subshell: Sequence | undefined;
    let isAllNegations = true;
    for (;;) {
      const { token } = this;
      if (token.kind === "(") subshell = this.subshell();
      else if (token.kind === "word" && !subshell) words.push(token.word);
      else if (token.kind === "redirect") {
        redirects.push({ operator: token.operator, descriptor: token.descriptor, target: this.target() });
      } else break;
      if (token.kind === "word") isAllNegations &&= isNegation(token.word);
      this.advance(token.kind === "word" && isAllNegations);
    }
    if (!subshell && !words[0]?.text) throw this.unexpected();
    return { words, redirects, subshell };
  }

  private target(): Word {
    const token = this.advance();
    if (token.kind !== "word" || token.word.text === "") throw this.unexpected();
    return token.word;
  }

  private subshell(): Sequence {
    if (++this.depth > deepestNesting) throw new ShellSyntaxError("subshells are nested too deeply");
    this.advance(true);
    const body = this.sequence(")");
    this.depth--;
    return body;
  }
}

/** Parses one RUN line. Throws a `ShellSyntaxError`. */
export function parseLine(text: string, dialect: Dialect = "lit"): Sequence {
  return text.trim() === "" ? [] : new Parser(text, dialect).sequence("end");
}
