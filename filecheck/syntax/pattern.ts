import type { ByteString } from "../../support/bytes.ts";
import { escapeRegex } from "../../support/escape-regex.ts";
import { evaluate, variablesIn, type EvaluationFailure, type Expression } from "../numeric/expression.ts";
import { formatNumber, type NumberFormat } from "../numeric/format.ts";
import type { Piece } from "../regex/index.ts";
import type { StringVariable, Variable } from "../variables.ts";
import { escapesAndBrackets } from "./blocks.ts";

/** A block whose text is known only when the pattern is searched for. */
export type Substitution = {
  /** The block as written, without its brackets and `#`. */
  readonly text: ByteString;
  readonly offset: number;
} & (
  | { readonly kind: "string"; readonly variable: StringVariable }
  | { readonly kind: "numeric"; readonly expression: Expression; readonly format: NumberFormat }
);

export interface Capture {
  readonly variable: Variable;
  /** For `[[#NAME:expression]]`: the capture is empty and marks where this substitution, by index, starts. */
  readonly substitution: number | undefined;
}

/** `spelling` is how the piece stands in LLVM's expression for the pattern, where that is not evident. */
export type PatternPiece = Piece & { readonly spelling?: ByteString };

/** Substitutions and captures are in the order of their pieces. */
export interface Pattern {
  readonly pieces: readonly PatternPiece[];
  readonly substitutions: readonly Substitution[];
  readonly captures: readonly Capture[];
}

/** The text that the block stands for now, or undefined, with the reasons added to `failures`. */
export function substitute(
  substitution: Substitution,
  failures: EvaluationFailure[],
): ByteString | undefined {
  if (substitution.kind === "string") {
    const { name, value } = substitution.variable;
    if (value === undefined) failures.push({ kind: "undefined", name, offset: substitution.offset });
    return value;
  }
  const value = evaluate(substitution.expression, failures);
  if (value === undefined) return undefined;
  const text = formatNumber(value, substitution.format);
  if (text === undefined) failures.push({ kind: "overflow" });
  return text;
}

export function variablesOf(substitution: Substitution): Variable[] {
  return substitution.kind === "string" ? [substitution.variable] : variablesIn(substitution.expression);
}

/** Whether a match changes what the pattern's next search looks for. */
export function feedsItself({ substitutions, captures }: Pattern): boolean {
  return substitutions
    .flatMap(variablesOf)
    .some((used) => captures.some(({ variable }) => variable === used));
}

/** The stretches of text between the regular expressions. A substitution with no value counts as one of those. */
export function fixedTexts(
  pieces: readonly Piece[],
  values: readonly (ByteString | undefined)[],
): ByteString[] {
  const remainingValues = values.values();
  const texts = [""];
  for (const piece of pieces) {
    const supplied = piece.kind === "supplied" ? remainingValues.next().value : undefined;
    const text = piece.kind === "literal" ? piece.text : supplied;
    if (text === undefined) texts.push("");
    else texts[texts.length - 1] += text;
  }
  return texts.filter((text) => text !== "");
}

function countGroups(regex: ByteString): number {
  return regex.replace(escapesAndBrackets, "").split("(").length - 1;
}

/** The pattern as one regular expression. Substitutions are left out unless their values are given. */
export function spellAsRegex({ pieces }: Pattern, values: readonly ByteString[] = []): ByteString {
  const remainingValues = values.values();
  const captureOffsets: number[] = [];
  let regex = "";
  for (const piece of pieces) {
    if (piece.kind === "capture") captureOffsets.push(regex.length);
    if (piece.spelling !== undefined) regex += piece.spelling;
    else if (piece.kind === "literal") regex += escapeRegex(piece.text);
    else if (piece.kind === "regex" && !piece.isGroup) regex += piece.regex.source;
    else if (piece.kind === "regex" || piece.kind === "capture") regex += `(${piece.regex.source})`;
    else if (piece.kind === "supplied") regex += escapeRegex(remainingValues.next().value ?? "");
    else regex += `\\${countGroups(regex.slice(0, captureOffsets[piece.capture])) + 1}`;
  }
  return regex;
}
