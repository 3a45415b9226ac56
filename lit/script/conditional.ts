import { Cursor } from "../../support/cursor.ts";
import { evaluate, parseExpression } from "./expression.ts";
import { ScriptError } from "./script-error.ts";

/** Replaces each `%if condition %{ … %} %else %{ … %}` by the branch that the features choose. */
export function chooseBranches(command: string, features: readonly string[]): string {
  return command.includes("%if ") ? readText(new Cursor(command), /[^]*?(?=%if |$)/y, features) : command;
}

/** Reads runs of `plainText` and the conditionals between them. */
function readText(cursor: Cursor, plainText: RegExp, features: readonly string[]): string {
  let text = "";
  for (;;) {
    text += cursor.match(plainText)?.[0] ?? "";
    if (!cursor.accept("%if ")) return text;
    text += readConditional(cursor, features);
  }
}

function readConditional(cursor: Cursor, features: readonly string[]): string {
  const condition = cursor.match(/[^]*?(?=%\{)/y)?.[0] ?? "";
  const whenTrue = readBranch(cursor, "%if", features);
  const whenFalse = cursor.match(/\s*%else\s*/y) ? readBranch(cursor, "%else", features) : "";
  return evaluate(parseExpression(condition), features) ? whenTrue : whenFalse;
}

function readBranch(cursor: Cursor, keyword: string, features: readonly string[]): string {
  if (!cursor.accept("%{")) throw new ScriptError(`'%{' is missing for ${keyword} substitution`);
  const text = readText(cursor, /[^]*?(?=%if |%\}|$)/y, features);
  if (!cursor.accept("%}")) throw new ScriptError(`'%}' is missing for ${keyword} substitution`);
  return text;
}
