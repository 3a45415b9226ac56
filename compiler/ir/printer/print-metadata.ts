import type { Attachment } from "../attachments.ts";
import { expressionOperations, isValidExpression } from "../debug-expression.ts";
import type { Field, NodeLayout } from "../debug-info-fields.ts";
import { field, layoutOf } from "../debug-info.ts";
import type { DebugRecord } from "../debug-record.ts";
import { encodings, kernelConvention, type Vocabulary } from "../dwarf.ts";
import { MetadataNode, ValueMetadata, type MetadataOperand } from "../metadata.ts";
import { metadataIdentifier, quoted } from "./names.ts";
import { flagNames } from "./print-attributes.ts";
import type { Printer } from "./printer.ts";

/** Metadata as an operand. */
export function metadataText(printer: Printer, metadata: MetadataOperand): string {
  if (metadata instanceof MetadataNode) {
    const number = printer.nodeNumber(metadata);
    return number === undefined ? nodeText(printer, metadata) : `!${number}`;
  }
  if (metadata instanceof ValueMetadata) return printer.typed(metadata.value);
  return typeof metadata === "string" ? `!${quoted(metadata)}` : String(metadata);
}

function listText(printer: Printer, operands: readonly MetadataOperand[]): string {
  return operands.map((operand) => metadataText(printer, operand)).join(", ");
}

function expressionText(printer: Printer, expression: MetadataNode): string {
  if (!isValidExpression(expression)) return listText(printer, expression.operands);
  const steps = expressionOperations(expression).flatMap(({ name, args }) =>
    name === "DW_OP_LLVM_convert"
      ? [name, args[0], encodings.byCode.get(Number(args[1])) ?? args[1]]
      : [name, ...args],
  );
  return steps.join(", ");
}

function flagsText(bits: number, vocabulary: Vocabulary): string {
  return flagNames(bits, vocabulary.entries).join(" | ") || "0";
}

function fieldText(printer: Printer, { syntax, vocabulary }: Field, value: MetadataOperand): string {
  if (syntax === "string" && typeof value === "string") return quoted(value);
  if (syntax === "boolean") return String(value === 1);
  if (syntax === "list" && value instanceof MetadataNode) return `{${listText(printer, value.operands)}}`;
  if (!vocabulary || typeof value !== "number") return metadataText(printer, value);
  if (syntax === "flags") return flagsText(value, vocabulary);
  const name = vocabulary.byCode.get(value) ?? String(value);
  return name === kernelConvention.current && printer.module.context.typedPointers
    ? kernelConvention.older
    : name;
}

function fieldsText(printer: Printer, node: MetadataNode, { names, fields }: NodeLayout): string {
  const valueOf = (name: string): MetadataOperand => field(node, name);
  let text = "";
  for (let index = 0; index < fields.length; index++) {
    const value = node.operands[index];
    if (!(fields[index].shown?.(valueOf, value) ?? value !== fields[index].initial)) continue;
    text += `${text && ", "}${names[index]}: ${fieldText(printer, fields[index], value)}`;
  }
  return text;
}

/** What stands after `!N = `. */
export function nodeText(printer: Printer, node: MetadataNode): string {
  if (node.kind === "DIExpression") return `!DIExpression(${expressionText(printer, node)})`;
  const prefix = node.distinct ? "distinct !" : "!";
  if (node.kind === "tuple") return `${prefix}{${listText(printer, node.operands)}}`;
  const layout = layoutOf(node);
  return `${prefix}${node.kind}(${layout ? fieldsText(printer, node, layout) : listText(printer, node.operands)})`;
}

export function namedMetadataText(printer: Printer, name: string, nodes: readonly MetadataNode[]): string {
  return `!${metadataIdentifier(name)} = !{${listText(printer, nodes)}}\n`;
}

export function attachmentsText(
  printer: Printer,
  attachments: readonly Attachment[],
  separator: string,
): string {
  let text = "";
  for (const { kind, node } of attachments)
    text += `${separator}!${metadataIdentifier(kind)} ${metadataText(printer, node)}`;
  return text;
}

export function debugRecordText(printer: Printer, record: DebugRecord): string {
  return `#dbg_${record.kind}(${listText(printer, record.operands)}, ${metadataText(printer, record.debugLocation)})`;
}
