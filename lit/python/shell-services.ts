// What `lit.ShUtil` asks of the shell's parser.
import { ScriptError } from "../script/script-error.ts";
import { Lexer, type Token } from "../shell/lexer.ts";
import { parseLine } from "../shell/parser.ts";
import { ShellSyntaxError, type Sequence } from "../shell/syntax.ts";

function refusingMalformed<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof ShellSyntaxError ? new ScriptError(error.message) : error;
  }
}

export function lexCommand({ text }: { text: string }): Token[] {
  const lexer = new Lexer(text, "lit");
  const tokens: Token[] = [];
  for (let token; (token = refusingMalformed(() => lexer.next())).kind !== "end";) tokens.push(token);
  return tokens;
}

export function parseCommand({ text }: { text: string }): Sequence {
  return refusingMalformed(() => parseLine(text));
}
