// A pattern gives the text of a node's instruction, and its operands if they are not the node's.
import type { Node } from "../../../codegen/graph/node.ts";
import type { RuleContext } from "../../../codegen/graph/rules.ts";
import type { ValueType } from "../../../codegen/graph/value-type.ts";
import { placeholders, registerTypeName } from "../machine/opcodes.ts";
import type { Nvptx } from "./legality.ts";

export type Choice = string | readonly [text: string, operands: readonly Node[]];
export type Pattern = (node: Node, context: RuleContext<Nvptx>) => Choice | Node | undefined | false;

/** Such as `s32`, `b64`, `u16x2`, `pred` or `bf16x2`. */
export function typeName(type: ValueType, letter = "b"): string {
  if (letter === "b" && !type.float) return registerTypeName(type.bits);
  return `${type.float ? type.element.name : letter + type.element.bits}${type.isVector ? "x2" : ""}`;
}

/** Only the wider floating-point types, and integers, have immediates. */
export const operandsOf = ({ operands }: Node): string =>
  placeholders(operands[0].type.element.bits === 16 && operands[0].type.float ? "" : "i", operands.length);

export type Patterns = Readonly<Record<string, Pattern | readonly Pattern[]>>;
