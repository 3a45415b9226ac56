import type { StructType, Type } from "../types.ts";
import { identifier, quoted } from "./names.ts";

export function addressSpaceText(addressSpace: number): string {
  return addressSpace === 0 ? "" : ` addrspace(${addressSpace})`;
}

/** Prints types, and remembers their text. */
export class TypePrinter {
  private readonly texts = new Map<Type, string>();
  private readonly numberOf: (type: StructType) => number;

  constructor(numberOf: (type: StructType) => number) {
    this.numberOf = numberOf;
  }

  text(type: Type): string {
    if (type === type.context.ptr) return "ptr";
    if (type === type.context.i32) return "i32";
    let text = this.texts.get(type);
    if (text === undefined) this.texts.set(type, (text = this.spell(type)));
    return text;
  }

  structBody(type: StructType): string {
    if (type.opaque) return "opaque";
    const body = type.fields.length === 0 ? "{}" : `{ ${this.list(type.fields).join(", ")} }`;
    return type.packed ? `<${body}>` : body;
  }

  /** For a message, which shows an identified struct's body too. */
  describe(type: Type): string {
    const isIdentified = type.kind === "struct" && type.name !== undefined;
    return isIdentified ? `${this.text(type)} = type ${this.structBody(type)}` : this.text(type);
  }

  private list(types: readonly Type[]): string[] {
    return types.map((type) => this.text(type));
  }

  private spell(type: Type): string {
    switch (type.kind) {
      case "integer":
        return `i${type.bits}`;
      case "float":
        return type.name;
      case "pointer":
        if (type.pointee) return `${this.text(type.pointee)}${addressSpaceText(type.addressSpace)}*`;
        return `ptr${addressSpaceText(type.addressSpace)}`;
      case "vector":
        return `<${type.scalable ? "vscale x " : ""}${type.length} x ${this.text(type.element)}>`;
      case "array":
        return `[${BigInt(type.exactLength)} x ${this.text(type.element)}]`;
      case "struct":
        if (type.name === undefined) return this.structBody(type);
        return `%${type.name ? identifier(type.name) : this.numberOf(type)}`;
      case "function":
        return `${this.text(type.result)} (${[...this.list(type.parameters), ...(type.variadic ? ["..."] : [])].join(", ")})`;
      case "target":
        return `target(${[quoted(type.name), ...this.list(type.types), ...type.integers].join(", ")})`;
      default:
        return type.kind;
    }
  }
}

/** A type outside any module, for a message. */
export function printType(type: Type): string {
  return new TypePrinter(() => 0).text(type);
}

export function describeType(type: Type): string {
  return new TypePrinter(() => 0).describe(type);
}
