import type { ByteString } from "../../support/bytes.ts";
import { Source } from "../../support/source.ts";
import { parseNumericBlock } from "../numeric/block-parser.ts";
import { describeFailure, evaluate, type EvaluationFailure } from "../numeric/expression.ts";
import { SetupError, type Problem } from "../setup-error.ts";
import { Variables } from "../variables.ts";
import { Cursor } from "./cursor.ts";

/** Refuses any `-D` that is not `NAME=VALUE` in outline. */
export function rejectIncompleteDefinitions(definitions: readonly ByteString[]): void {
  const problems = definitions
    .filter((definition) => definition.indexOf("=") <= 0)
    .map((definition) => {
      const missing = definition.includes("=") ? "variable name" : "equal sign";
      return { message: `Missing ${missing} in command-line definition '-D${definition}'` };
    });
  if (problems.length > 0) throw new SetupError(problems);
}

/** Writes the definitions out as a source for messages to quote, and gives a cursor over each. */
function listDefinitions(definitions: readonly ByteString[]): Cursor[] {
  let listing = "";
  const spans = definitions.map((definition, index) => {
    const isNumeric = definition.startsWith("#");
    listing += `Global define #${index + 1}: ${isNumeric ? `${definition} (parsed as: [[` : ""}`;
    const start = listing.length;
    listing += isNumeric ? `${definition.replace("=", ":")}]])\n` : `${definition}\n`;
    return { start, end: start + definition.length };
  });
  const source = new Source("Global defines", listing);
  return spans.map(({ start, end }) => new Cursor(source, start, end));
}

function defineNumber(cursor: Cursor, variables: Variables): void {
  const { variable, expression } = parseNumericBlock(cursor, variables, undefined);
  if (!variable || !expression) throw cursor.error("missing value in numeric variable definition");
  const failures: EvaluationFailure[] = [];
  const value = evaluate(expression, failures);
  if (value === undefined)
    throw new SetupError(failures.map((failure) => ({ message: describeFailure(failure) })));
  variables.assign(variable, value);
}

function defineString(cursor: Cursor, variables: Variables): void {
  const start = cursor.position;
  const written = cursor.takeUntil("=") ?? cursor;
  const text = written.rest;
  const name = written.expectName();
  if (name !== text || name.startsWith("@")) {
    throw cursor.error(`invalid name in string variable definition '${text}'`, start);
  }
  if (variables.numbers.has(name))
    throw cursor.error(`numeric variable with name '${name}' already exists`, start);

  const variable = variables.string(name);
  // In LLVM the first definition of a string wins, though the last of a number does.
  if (!variable.isDefined) variables.assign(variable, cursor.rest);
  variable.isDefined = true;
}

/** The variables that a run starts with. Reports every bad definition, not only the first. */
export function defineVariables(definitions: readonly ByteString[]): Variables {
  const variables = new Variables();
  const problems: Problem[] = [];
  for (const cursor of listDefinitions(definitions)) {
    try {
      if (cursor.take("#")) defineNumber(cursor, variables);
      else defineString(cursor, variables);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new SetupError(problems);
  return variables;
}
