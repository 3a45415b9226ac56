import { intrinsicName } from "../../ir/declarations.ts";
import type { IrFunction } from "../../ir/function.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import { matchIntrinsic } from "../../ir/intrinsics-signature.ts";
import { lookupIntrinsic } from "../../ir/intrinsics.ts";
import { isConstant } from "../../ir/value.ts";
import { convergenceRole } from "../convergence.ts";
import type { FunctionFacts, Verifier } from "../verifier.ts";
import { check, fail } from "../violation.ts";
import { arithmeticRules } from "./arithmetic.ts";
import { collectorRules } from "./garbage-collection.ts";
import { generalRules } from "./general.ts";
import type { IntrinsicRule } from "./rule.ts";
import { runtimeRules } from "./runtime.ts";
import { targetRules } from "./targets.ts";
import { vectorRules } from "./vectors.ts";

const allRules = [generalRules, arithmeticRules, vectorRules, runtimeRules, collectorRules, targetRules];
const rulesByName = new Map<string, readonly IntrinsicRule[]>();

/** Most patterns are ruled out by their first letters, and so are never compiled. */
function matches(pattern: string, name: string): boolean {
  const start = /^\w*(?=\w)/.exec(pattern)?.[0] ?? "";
  return name.startsWith(start) && new RegExp(`^(${pattern})$`).test(name);
}

function rulesFor(intrinsic: string): readonly IntrinsicRule[] {
  let rules = rulesByName.get(intrinsic);
  if (!rules) {
    const name = intrinsic.slice("llvm.".length);
    rules = allRules.flatMap((table) =>
      Object.keys(table)
        .filter((pattern) => matches(pattern, name))
        .map((pattern) => table[pattern]),
    );
    rulesByName.set(intrinsic, rules);
  }
  return rules;
}

export function checkIntrinsicDeclaration(declaration: IrFunction): void {
  for (const { user, index } of declaration.uses) {
    const isAttached =
      user instanceof CallInstruction && user.bundle("clang.arc.attachedcall")?.includes(declaration);
    const isCalled =
      user instanceof CallInstruction && index === user.operandCount - 1 && user.calledFunction;
    check(
      isCalled ||
        isAttached ||
        (user.kind === "expression" && (user.opcode === "blockaddress" || !user.hasUses)),
      "Invalid user of intrinsic instruction!",
      user,
    );
  }
  const { parameters, result } = declaration.valueType;
  const [, query] = /^llvm\.experimental\.(gc\.get\.pointer\.\w+)$/.exec(declaration.intrinsic ?? "") ?? [];
  if (!query) return;
  check(parameters.length === 1, "wrong number of parameters", declaration);
  if (query.endsWith("base")) {
    check(result.kind === "pointer", `${query} must return a pointer`, declaration);
    check(result === parameters[0], `${query} operand and result must be of the same type`, declaration);
  } else {
    check(parameters[0].kind === "pointer", `${query} operand must be a pointer`, declaration);
    check(result.kind === "integer", `${query} must return integer`, declaration);
  }
}

function checkSignature(declaration: IrFunction): void {
  const intrinsic = lookupIntrinsic(declaration.name);
  if (!intrinsic) return;
  const match = matchIntrinsic(intrinsic, declaration.valueType);
  if ("mismatch" in match) {
    if (match.mismatch !== "vararg") fail(`Intrinsic has incorrect ${match.mismatch} type!`, declaration);
    fail(
      `${declaration.valueType.variadic ? "Intrinsic" : "Callsite"} was not defined with variable arguments!`,
      declaration,
    );
  }
  const name = intrinsicName(declaration.parent, intrinsic, match.overloads, declaration.valueType);
  check(
    name === declaration.name,
    `Intrinsic name not mangled correctly for type arguments! Should be: ${name}`,
    declaration,
  );
}

/** An intrinsic that becomes a real call must say which funclet it is in. */
function checkFuncletToken(call: CallInstruction): void {
  if (!call.intrinsic?.startsWith("llvm.objc.") || call.intrinsic.includes(".arc.") || call.bundle("funclet"))
    return;
  const blocks = new Set([call.parent]);
  for (const block of blocks) {
    const { kind } = block.firstNonPhi;
    check(kind !== "catchpad" && kind !== "cleanuppad", "Missing funclet token on intrinsic call", call);
    if (kind === "landingpad" || kind === "catchswitch") continue;
    for (const predecessor of block.predecessors)
      if (predecessor.terminator.kind !== "catchret") blocks.add(predecessor);
  }
}

export function checkIntrinsicCall(
  verifier: Verifier,
  facts: FunctionFacts,
  call: CallInstruction,
  declaration: IrFunction,
): void {
  // The dialect of 2019 has the signatures of its day.
  if (call.context.typedPointers) return;
  if (verifier.isNewTo(checkSignature, declaration) || verifier.isBroken) checkSignature(declaration);
  for (const argument of call.args)
    check(
      argument.type.kind !== "x86_amx" || !isConstant(argument),
      "const x86_amx is not allowed in argument!",
    );
  if (convergenceRole(call)) facts.usesConvergenceTokens = true;
  for (const rule of rulesFor(declaration.intrinsic ?? "")) rule(call, verifier);
  if (facts.owner.headerConstant("personality")) checkFuncletToken(call);
}
