// Writes a module as PTX. PTX has no forward references, so everything is declared before it is used.
import { depthFirstSearch, reachableFrom } from "../../../analysis/graph.ts";
import { FatalError, type Compilation } from "../../../codegen/backend.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { GlobalAlias, GlobalValue, GlobalVariable } from "../../../ir/globals.ts";
import type { Module } from "../../../ir/module.ts";
import { isCompoundConstant, isGlobal, isInstruction, type Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { isKernel } from "../calls/parameters.ts";
import { Space, subtargetOf, versionText } from "../subtarget.ts";
import { BodyWriter } from "./function.ts";
import { functionHeader } from "./headers.ts";
import { Listing } from "./listing.ts";
import { SourceLines, warnOfDroppedVariables } from "./source-lines.ts";
import { declareVariable } from "./variables.ts";

const isForCompiler = ({ name, section }: GlobalValue): boolean =>
  /^(llvm|nvvm)\./.test(name) || section === "llvm.metadata";

/** The functions and variables that mention a global, directly or within a constant. */
function mentionersOf(global: GlobalValue): Set<GlobalValue> {
  const reached = reachableFrom<Value>(global, (value) =>
    value === global || isCompoundConstant(value) ? value.users : [],
  );
  reached.delete(global);
  return new Set(
    [...reached].flatMap((user) =>
      isInstruction(user) ? [user.function] : isGlobal(user) && !isForCompiler(user) ? [user] : [],
    ),
  );
}

function inDependencyOrder(module: Module): GlobalVariable[] {
  const needs = (variable: GlobalVariable): GlobalVariable[] => {
    const reached = variable.initializer
      ? reachableFrom<Value>(variable.initializer, (value) =>
          isCompoundConstant(value) ? value.operands : [],
        )
      : [];
    return [...reached].filter((value) => value.kind === "variable");
  };
  const ordered = new Set<GlobalVariable>();
  const visited = new Set<GlobalVariable>();
  const leave = (variable: GlobalVariable): void => {
    if (!needs(variable).every((needed) => ordered.has(needed)))
      throw new FatalError("Circular dependency found in global variable set");
    ordered.add(variable);
  };
  for (const variable of module.variables)
    if (!visited.has(variable)) depthFirstSearch(variable, needs, { leave }, visited);
  return [...ordered].filter(
    (variable) => !isForCompiler(variable) && (variable.linkage !== "private" || variable.hasUses),
  );
}

function aliasedFunction(alias: GlobalAlias): IrFunction {
  let target = alias.target;
  while (target.kind === "alias") ({ target } = target);
  if (target.kind !== "function" || isKernel(target) || target.isDeclaration)
    throw new FatalError("NVPTX aliasee must be a non-kernel function definition");
  if (!alias.hasLocalLinkage && alias.linkage !== "external")
    throw new FatalError("NVPTX aliasee must not be '.weak'");
  return target;
}

function checkModule(compilation: Compilation): void {
  const { module } = compilation;
  if (module.aliases.size > 0 && !subtargetOf(compilation).has(30, 63))
    throw new FatalError(".alias requires PTX version >= 6.3 and sm_30");
  if (module.ifuncs.first) throw new UnsupportedError("an ifunc", module.ifuncs.first);
  for (const name of ["llvm.global_ctors", "llvm.global_dtors"]) {
    const list = module.getGlobal(name);
    if (list?.kind === "variable" && list.initializer?.kind === "aggregate")
      throw new UnsupportedError(`the functions in @${name}`, list);
  }
}

/** Declares the globals. The result has, by function, the shared variables that are declared within it instead. */
function declareGlobals(compilation: Compilation, listing: Listing): Map<GlobalValue, string[]> {
  const { module } = compilation;
  const earlier = new Set<GlobalValue>();
  for (const fn of module.functions) {
    const isNeeded =
      !fn.intrinsic &&
      [...mentionersOf(fn)].some((user) => fn.isDeclaration || user.kind === "variable" || earlier.has(user));
    if (isNeeded) listing.add(functionHeader(fn, compilation, fn.name));
    earlier.add(fn);
  }
  for (const alias of module.aliases)
    listing.add(functionHeader(aliasedFunction(alias), compilation, alias.name));

  const demoted = new Map<GlobalValue, string[]>();
  for (const variable of inDependencyOrder(module)) {
    const declaration = declareVariable(variable, subtargetOf(compilation));
    const [owner, other] =
      variable.hasLocalLinkage && variable.addressSpace === Space.shared ? mentionersOf(variable) : [];
    const isDemoted = owner?.kind === "function" && !other;
    if (isDemoted) demoted.set(owner, [...(demoted.get(owner) ?? []), declaration]);
    listing.add(isDemoted ? `// ${variable.name} has been demoted` : declaration);
  }
  return demoted;
}

export function emitModule(compilation: Compilation): string {
  const { module, options, machineFunctions } = compilation;
  const { ptx, processor, isOpenCl } = subtargetOf(compilation);
  checkModule(compilation);
  warnOfDroppedVariables(compilation);
  const listing = new Listing(options["asm-verbose"]);
  const sourceLines = new SourceLines(listing);
  listing.add(
    "//",
    "// Generated by LLVM NVPTX Back-End",
    "//",
    "",
    `.version ${versionText(ptx)}`,
    `.target sm_${processor}${isOpenCl ? ", texmode_independent" : ""}`,
  );
  listing.add(`.address_size ${module.dataLayout.pointerBits()}`, "");
  if (module.assembly) listing.add(module.assembly);

  let demoted: Map<GlobalValue, string[]> | undefined;
  module.definitions
    .filter(({ linkage }) => linkage !== "available_externally")
    .forEach((fn, number) => {
      listing.comment(`-- Begin function ${fn.name}`);
      if (!fn.hasLocalLinkage)
        listing.addCommented(`\t// .${fn.linkage === "external" ? "globl" : "weak"}\t${fn.name}`);
      listing.comment(`@${fn.name}`);
      if (!demoted) {
        demoted = declareGlobals(compilation, listing);
        listing.addCommented("");
      }
      listing.addCommented(functionHeader(fn, compilation));
      listing.add("{");
      new BodyWriter(machineFunctions.get(fn)!, number, listing, sourceLines).write(demoted.get(fn) ?? []);
      listing.comment("-- End function");
      if (listing.isVerbose) listing.addCommented("");
      listing.add("}");
    });
  if (!demoted) declareGlobals(compilation, listing);
  for (const alias of module.aliases) listing.add(`.alias ${alias.name}, ${aliasedFunction(alias).name};`);
  sourceLines.listFiles();
  return listing.toString();
}
