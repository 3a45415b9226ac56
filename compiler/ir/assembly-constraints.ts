import type { FunctionType } from "./types.ts";

export interface AssemblyConstraint {
  readonly role: "input" | "output" | "clobber" | "label";
  /** The operand is the address of the value. */
  readonly indirect: boolean;
  /** What follows the modifiers, such as `r` or `{eax}`. */
  readonly codes: string;
}

const roles = { "": "input", "=": "output", "~": "clobber", "!": "label" } as const;

/** A prefix for the role, a star, the modifiers `&` and `%`, and the codes. A clobber names a register in braces. */
const constraintPattern = /^(~(?=\{)|[=!]|(?![=~!]))(\*?)(&%?|%&?|)((?![*&%#])(?:\{[^}]*\}|[^{])+)$/;
/** The number of the output that an input shares a place with, in the first alternative and outside braces. */
const tiePattern = /(?<!\{[^}]*|\|.*)\d+/;

/** Undefined if the text is malformed. */
export function parseConstraints(text: string): AssemblyConstraint[] | undefined {
  const constraints: AssemblyConstraint[] = [];
  const tiedOutputs = new Set<string>();
  for (const part of text === "" ? [] : text.split(",")) {
    const match = constraintPattern.exec(part);
    if (!match) return undefined;
    const [, prefix, star, modifiers, codes] = match;
    const role = roles[prefix as keyof typeof roles];
    if (modifiers.includes("&") && role !== "output") return undefined;
    const [tied] = tiePattern.exec(codes.replace(/[\^@].*/, "")) ?? [];
    if (tied && (role !== "input" || constraints.at(Number(tied))?.role !== "output")) return undefined;
    if (tied && tiedOutputs.has(tied) && !codes.includes("|")) return undefined;
    if (tied) tiedOutputs.add(tied);
    constraints.push({ role, indirect: star !== "", codes });
  }
  return constraints;
}

/** Whether the constraint stands for one of the call's arguments. */
export function takesArgument({ role, indirect }: AssemblyConstraint): boolean {
  return role === "input" || (role === "output" && indirect);
}

function problemWithOrder(constraints: readonly AssemblyConstraint[]): string | false {
  const seen = new Set<string>();
  for (const { role } of constraints) {
    if (role === "output" && seen.size > 0)
      return "output constraint occurs after input, clobber or label constraint";
    if (role !== "clobber" && seen.has("clobber"))
      return `${role} constraint occurs after clobber constraint`;
    if (role !== "output") seen.add(role);
  }
  return false;
}

/** Why inline assembly of this type cannot have these constraints. */
export function problemWithConstraints(
  { result, parameters, variadic }: FunctionType,
  text: string,
): string | false {
  if (variadic) return "inline asm cannot be variadic";
  const constraints = parseConstraints(text);
  if (!constraints) return "failed to parse constraints";
  const misplaced = problemWithOrder(constraints);
  if (misplaced) return misplaced;
  const outputs = constraints.filter(({ role, indirect }) => role === "output" && !indirect).length;
  if (outputs === 0 && result.kind !== "void") return "inline asm without outputs must return void";
  if (outputs === 1 && result.kind === "struct") return "inline asm with one output cannot return struct";
  if (outputs > 1 && (result.kind !== "struct" || result.fields.length !== outputs))
    return "number of output constraints does not match number of return struct elements";
  return (
    constraints.filter(takesArgument).length !== parameters.length &&
    "number of input constraints does not match number of parameters"
  );
}
