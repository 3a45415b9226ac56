import { Source } from "../../support/source.ts";
import { AttributeSet } from "./attributes.ts";
import { IrFunction } from "./function.ts";
import { intrinsicType, mangleIntrinsic, manglesAmbiguously } from "./intrinsics-signature.ts";
import { lookupIntrinsic, type Intrinsic } from "./intrinsics.ts";
import { Module } from "./module.ts";
import { parseAttributes } from "./parser/parse-attributes.ts";
import { Parser } from "./parser/parser.ts";
import { scalarBits, type FunctionType, type Type } from "./types.ts";

/** The intrinsic table's attributes by their text. They mention no types, so modules can share them. */
const tableAttributes = new Map<string, AttributeSet>();

function attributesFrom(
  listed: string,
  place: "function" | "result" | "parameter",
  type: Type,
): AttributeSet {
  if (listed === "") return AttributeSet.empty;
  // An `i1` is too narrow for any of the ranges, and the verifier has a better message for it.
  const text =
    scalarBits(type) < 2
      ? listed.replace(/range\(.*?\)/, "")
      : listed.replace("range(", `range(i${scalarBits(type)} `);
  let set = tableAttributes.get(text);
  if (!set) {
    const parser = new Parser(new Source("<intrinsics>", text), new Module(""));
    parser.advance();
    tableAttributes.set(text, (set = parseAttributes(parser, place)));
  }
  return set;
}

/** Marks a function as the intrinsic, and gives it that one's attributes in place of its own. */
export function adoptIntrinsic(declaration: IrFunction, intrinsic: Intrinsic): void {
  const { valueType } = declaration;
  declaration.intrinsic = intrinsic.name;
  if (declaration.context.typedPointers) return;
  declaration.attributes = attributesFrom(intrinsic.functionAttributes, "function", valueType);
  declaration.returnAttributes = attributesFrom(intrinsic.returnAttributes, "result", valueType.result);
  declaration.parameterAttributes = valueType.parameters.map((type, index) =>
    attributesFrom(intrinsic.parameterAttributes[index] ?? "", "parameter", type),
  );
}

/** The module's function of this name, which is declared if there is none. */
export function declareFunction(module: Module, name: string, type: FunctionType): IrFunction {
  return (
    module.getFunction(name) ?? module.add(new IrFunction(name, type, module.dataLayout.programAddressSpace))
  );
}

/** What the module calls an intrinsic of these types. Where the suffixes are ambiguous, a number follows them. */
export function intrinsicName(
  module: Module,
  intrinsic: Intrinsic,
  overloads: readonly Type[],
  type: FunctionType,
): string {
  const name = mangleIntrinsic(intrinsic, overloads);
  return overloads.some(manglesAmbiguously) ? module.numberedNames.nameFor(name, type) : name;
}

/** The declaration of an intrinsic such as `llvm.memcpy`, for the types that its name's suffixes stand for. */
export function declareIntrinsic(module: Module, name: string, overloads: readonly Type[] = []): IrFunction {
  const intrinsic = lookupIntrinsic(name);
  if (!intrinsic) throw new Error(`${name} is not an intrinsic`);
  const type = intrinsicType(module.context, intrinsic, overloads);
  const fullName = intrinsicName(module, intrinsic, overloads, type);
  // An older form of it may hold the name, and still wait to be upgraded.
  const rival = module.getGlobal(fullName);
  if (rival && (rival.kind !== "function" || rival.valueType !== type)) rival.setName(`${fullName}.renamed`);
  const declaration = declareFunction(module, fullName, type);
  if (!declaration.intrinsic) adoptIntrinsic(declaration, intrinsic);
  return declaration;
}
