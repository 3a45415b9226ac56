import { Builder } from "../builder.ts";
import { poison } from "../constants.ts";
import { adoptIntrinsic, declareIntrinsic } from "../declarations.ts";
import type { IrFunction } from "../function.ts";
import { CallInstruction } from "../instructions/calls.ts";
import { ExtractValue, InsertValue } from "../instructions/operations.ts";
import { matchIntrinsic } from "../intrinsics-signature.ts";
import { lookupIntrinsic, type Intrinsic } from "../intrinsics.ts";
import type { FunctionType } from "../types.ts";
import type { Value } from "../value.ts";
import { amdgpuRules } from "./amdgpu.ts";
import { generalRules } from "./general.ts";
import { nvvmRules } from "./nvvm.ts";
import { otherTargetRules } from "./other-targets.ts";
import type { Expansion, OldCall, Replacement, UpgradeRule } from "./rule.ts";
import { x86Rules } from "./x86.ts";

/** By the first word of the name, so that most of the patterns are never compiled. */
const rulesByPrefix = new Map<string, readonly UpgradeRule[]>([
  ["amdgcn", amdgpuRules],
  ["nvvm", nvvmRules],
  ["x86", x86Rules],
  ...["aarch64", "arm", "riscv", "wasm"].map((target) => [target, otherTargetRules] as const),
]);

/** Gives each call to `rewrite`, and then erases the declaration if nothing else uses it. */
function rewriteCalls(old: IrFunction, rewrite: (call: CallInstruction) => void): void {
  for (const user of old.users)
    if (user instanceof CallInstruction && user.calledFunction === old) rewrite(user);
  if (!old.hasUses) old.erase();
}

function replaceCall(
  call: CallInstruction,
  match: RegExpExecArray,
  make: (old: OldCall) => Value | undefined,
): void {
  if (call.kind !== "call") return;
  const result = make({ call, args: call.args, build: new Builder(call), match });
  call.replaceAndErase(result?.type === call.type ? result : poison(call.type));
}

function callInPlaceOf(
  { call, build }: OldCall,
  callee: IrFunction,
  args: readonly Value[],
): CallInstruction {
  const replacement = build.insert(new CallInstruction("call", callee.valueType, callee, args));
  replacement.takeName(call);
  return replacement;
}

/** The declaration for today's type. */
function redeclare(old: IrFunction, intrinsic: Intrinsic, type: FunctionType): IrFunction | undefined {
  const match = matchIntrinsic(intrinsic, type);
  return "overloads" in match ? declareIntrinsic(old.parent, intrinsic.name, match.overloads) : undefined;
}

function applyReplacement(old: IrFunction, rule: Replacement, match: RegExpExecArray): boolean {
  const { becomes, rewrite } = rule;
  const { context, result, parameters, variadic } = old.valueType;
  const name = becomes.replace(/\$(\d)/g, (_, group: string) => match[Number(group)] ?? "");
  const intrinsic = lookupIntrinsic(`llvm.${name}`);
  const type = context.function(
    rule.result?.(result) ?? result,
    rule.parameters?.(parameters, old.valueType) ?? parameters,
    variadic,
  );
  const callee = intrinsic && redeclare(old, intrinsic, type);
  if (!callee || callee === old) return false;
  rewriteCalls(old, (call) => {
    if (!rewrite) call.callee = callee;
    else replaceCall(call, match, (site) => rewrite(site, (args) => callInPlaceOf(site, callee, args)));
  });
  return true;
}

function applyExpansion(old: IrFunction, rule: Expansion, match: RegExpExecArray): boolean {
  const { result, parameters } = old.valueType;
  if (!rule.shape.test([result, ...parameters].map(({ kind }) => kind[0]).join(""))) return false;
  old.setName(`${old.name}.old`);
  rule.prepare?.(old, match);
  rewriteCalls(old, (call) => replaceCall(call, match, rule.expand));
  return true;
}

function applyRule(old: IrFunction): boolean {
  const name = old.name.slice("llvm.".length);
  return (rulesByPrefix.get(name.split(".", 1)[0]) ?? generalRules).some((rule) => {
    const match = rule.name.exec(name);
    if (!match || rule.when?.(old.valueType, match) === false) return false;
    return "expand" in rule ? applyExpansion(old, rule, match) : applyReplacement(old, rule, match);
  });
}

/** Several results were once returned in a struct that has a name. */
function upgradeNamedResult(old: IrFunction, intrinsic: Intrinsic): boolean {
  const { context, result, parameters, variadic } = old.valueType;
  if (
    intrinsic.results.length < 2 ||
    result.kind !== "struct" ||
    (result.name === undefined && !result.packed)
  )
    return false;
  const callee = redeclare(
    old,
    intrinsic,
    context.function(context.struct(result.fields), parameters, variadic),
  );
  if (!callee) return false;
  rewriteCalls(old, (call) => {
    if (call.kind !== "call") return;
    const build = new Builder(call);
    const literal = build.insert(new CallInstruction("call", callee.valueType, callee, call.args));
    Object.assign(literal, { attributes: call.attributes, parameterAttributes: call.parameterAttributes });
    const copyField = (whole: Value, _: unknown, index: number): Value =>
      build.insert(new InsertValue(whole, build.insert(new ExtractValue(literal, [index])), [index]));
    call.replaceAndErase(result.fields.reduce(copyField, poison(result)));
  });
  return true;
}

/** Gives an intrinsic's declaration today's name, type and attributes. It tells whether it was out of date. */
export function upgradeIntrinsic(declaration: IrFunction): boolean {
  if (!declaration.name.startsWith("llvm.")) return false;
  const intrinsic = lookupIntrinsic(declaration.name);
  declaration.intrinsic = intrinsic?.name;
  if (declaration.context.typedPointers || !declaration.isDeclaration) return false;
  if (applyRule(declaration)) return true;
  if (!intrinsic) return false;
  if (upgradeNamedResult(declaration, intrinsic)) return true;
  const current = redeclare(declaration, intrinsic, declaration.valueType);
  if (current === declaration) adoptIntrinsic(declaration, intrinsic);
  if (!current || current === declaration) return false;
  current.callingConvention = declaration.callingConvention;
  declaration.replaceAllUsesWith(current);
  declaration.erase();
  return true;
}
