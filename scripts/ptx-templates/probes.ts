// A probe is a function with one call of an intrinsic. Inline assembly makes the arguments and takes the
// results, and its comments tell which register holds which.
import { Context } from "../../compiler/ir/context.ts";
import { intrinsicType, mangleIntrinsic } from "../../compiler/ir/intrinsics-signature.ts";
import { lookupIntrinsic, type Intrinsic } from "../../compiler/ir/intrinsics.ts";
import { printType } from "../../compiler/ir/printer/print-type.ts";
import { primitiveBits, type FunctionType, type Type } from "../../compiler/ir/types.ts";

const context = new Context();
const [half, bfloat] = [context.float("half"), context.float("bfloat")];

const overloadChoices: Readonly<Record<string, readonly Type[] | undefined>> = {
  anyptr: [0, 1, 3, 4, 101].map((space) => context.pointer(space)),
  anyint: [16, 32, 64].map((bits) => context.integer(bits)),
  anyfloat: [
    half,
    bfloat,
    context.float("float"),
    context.float("double"),
    context.vector(half, 2),
    context.vector(bfloat, 2),
  ],
};

/** A number that no instruction would have of its own, and that `setmaxnreg` accepts. */
export const sentinel = (argument: number): number => 136 + 8 * argument;

function constraint(type: Type): string {
  const bits = type.kind === "pointer" ? (type.addressSpace === 6 ? 32 : 64) : primitiveBits(type);
  return { 1: "b", 8: "c", 16: "h", 32: "r", 64: "l", 128: "q" }[bits] ?? "r";
}

/** A vector of up to 32 bits is packed in one register. */
const isSpread = (type: Type): type is Type & { kind: "vector" } =>
  type.kind === "vector" && primitiveBits(type) > 32;

export class Probe {
  readonly name: string;
  readonly type: FunctionType;
  /** Immediate arguments whose values choose the instruction's form. */
  readonly fixed: ReadonlyMap<number, number>;
  /** Arguments that are given their `sentinel`. */
  readonly constants: readonly number[];

  constructor(
    name: string,
    type: FunctionType,
    fixed: ReadonlyMap<number, number>,
    constants: readonly number[],
  ) {
    this.name = name;
    this.type = type;
    this.fixed = fixed;
    this.constants = constants;
  }

  get parameters(): readonly Type[] {
    return this.type.parameters;
  }

  get key(): string {
    return `${this.name.slice("llvm.nvvm.".length)}\t${[...this.fixed].map((pair) => pair.join("=")).join(" ")}`;
  }

  /** The arguments in registers that an immediate might stand for. */
  get scalarArguments(): number[] {
    const isNumber = (type: Type): boolean =>
      (type.kind === "integer" && type.bits >= 16) || (type.kind === "float" && type.bits >= 32);
    return [...this.parameters.keys()].filter(
      (index) =>
        isNumber(this.parameters[index]) && !this.fixed.has(index) && !this.constants.includes(index),
    );
  }

  withConstants(constants: readonly number[]): Probe {
    return new Probe(this.name, this.type, this.fixed, [...this.constants, ...constants]);
  }

  definition(functionName: string): string {
    const lines: string[] = [];
    const args = this.parameters.map(
      (type, index) => `${printType(type)} ${this.argument(type, index, lines)}`,
    );
    const { result } = this.type;
    lines.push(
      `${result.kind === "void" ? "" : "%result = "}call ${printType(result)} @${this.name}(${args.join(", ")})`,
    );
    const take = (type: Type, value: string, index: number): unknown =>
      lines.push(
        `call void asm sideeffect "// r${index} $0", "${constraint(type)}"(${printType(type)} ${value})`,
      );
    const parts =
      result.kind === "struct"
        ? result.fields
        : isSpread(result)
          ? Array<Type>(result.length).fill(result.element)
          : [];
    parts.forEach((type, index) => {
      const from = `${printType(result)} %result`;
      lines.push(
        `%r${index} = ${result.kind === "struct" ? `extractvalue ${from}, ${index}` : `extractelement ${from}, i32 ${index}`}`,
      );
      take(type, `%r${index}`, index);
    });
    if (parts.length === 0 && result.kind !== "void") take(result, "%result", 0);
    return `define void @${functionName}() {\n${lines.join("\n")}\nret void\n}\n`;
  }

  private argument(type: Type, index: number, lines: string[]): string {
    if (this.fixed.has(index)) return String(this.fixed.get(index));
    if (this.constants.includes(index)) return `${sentinel(index)}${type.kind === "float" ? ".0" : ""}`;
    const make = (part: Type, name: string): string => {
      lines.push(
        `%${name} = call ${printType(part)} asm sideeffect "// ${name} $0", "=${constraint(part)}"()`,
      );
      return `%${name}`;
    };
    if (!isSpread(type)) return make(type, `a${index}`);
    let vector = "poison";
    for (let lane = 0; lane < type.length; lane++) {
      const element = `${printType(type.element)} ${make(type.element, `a${index}_${lane}`)}`;
      lines.push(`%v${index}_${lane} = insertelement ${printType(type)} ${vector}, ${element}, i32 ${lane}`);
      vector = `%v${index}_${lane}`;
    }
    return vector;
  }
}

function product<Item>(choices: readonly (readonly Item[])[]): Item[][] {
  return choices.reduce<Item[][]>(
    (tuples, items) => tuples.flatMap((tuple) => items.map((item) => [...tuple, item])),
    [[]],
  );
}

/** The values of an immediate argument, if they are few enough to try each. */
function valuesOf(attributes: string, type: Type): number[] | undefined {
  if (type === context.i1) return [0, 1];
  const [low, high] = /range\((\d+), (\d+)\)/.exec(attributes)?.slice(1).map(Number) ?? [0, Infinity];
  return high - low <= 16 ? Array.from({ length: high - low }, (_, step) => low + step) : undefined;
}

/** By family, the one value that PTX allows for an immediate, where the intrinsic's attributes do not say so. */
const onlyValues: Readonly<Record<string, number[] | undefined>> = { discard: [128], st: [0] };

function variantsOf(intrinsic: Intrinsic, overloads: readonly Type[]): Probe[] {
  const type = intrinsicType(context, intrinsic, overloads);
  const immediates = [...type.parameters.keys()].filter((index) =>
    intrinsic.parameterAttributes[index]?.includes("immarg"),
  );
  const values = (index: number): number[] | undefined =>
    onlyValues[intrinsic.name.split(".")[2]] ??
    valuesOf(intrinsic.parameterAttributes[index], type.parameters[index]);
  const choices = immediates
    .filter(values)
    .map((index) => values(index)!.map((value): [number, number] => [index, value]));
  const printed = immediates.filter((index) => !values(index));
  return product(choices).map(
    (fixed) => new Probe(mangleIntrinsic(intrinsic, overloads), type, new Map(fixed), printed),
  );
}

/** How many of the address spaces to try. Scoped atomics take generic addresses only, whatever llc accepts. */
const spaceCount = (name: string): number => (name.includes(".gen.") ? 1 : name.includes("prefetch") ? 5 : 3);

/** For each way to overload an intrinsic, a probe for each combination of its flags. */
export function probesOf(name: string): Probe[][] {
  const intrinsic = lookupIntrinsic(name)!;
  const slots = [...intrinsic.results, ...intrinsic.parameters].filter((pattern) =>
    pattern.startsWith("any"),
  );
  const choicesFor = (pattern: string): readonly Type[] =>
    (overloadChoices[pattern] ?? []).slice(0, pattern === "anyptr" ? spaceCount(name) : undefined);
  return product(slots.map(choicesFor)).map((overloads) => variantsOf(intrinsic, overloads));
}
