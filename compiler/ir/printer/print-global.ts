import { attributesOfParameter } from "../attributes.ts";
import type { BasicBlock } from "../basic-block.ts";
import { headerConstants, type IrFunction } from "../function.ts";
import { selfTypedAliasees, type GlobalAlias, type GlobalValue, type GlobalVariable } from "../globals.ts";
import { identifier, quoted } from "./names.ts";
import { attributeText, sortedKeys } from "./print-attributes.ts";
import { alignText, codeAddressSpaceText, conventionText, instructionText } from "./print-instruction.ts";
import { attachmentsText, debugRecordText } from "./print-metadata.ts";
import { addressSpaceText } from "./print-type.ts";
import type { Printer } from "./printer.ts";
import { useOrdersText } from "./use-orders.ts";

/** What brings a comment after a label to its column. */
const padding = " ".repeat(49);

/** Each word that is there, after a space. */
function spaced(...candidates: (string | false | undefined)[]): string {
  let text = "";
  for (const word of candidates) if (word) text += ` ${word}`;
  return text;
}

function linkageText(global: GlobalValue): string {
  const { linkage, visibility, threadLocal } = global;
  return spaced(
    (linkage !== "external" || (global.kind === "variable" && global.isDeclaration)) && linkage,
    global.dsoLocal && !global.isImplicitlyDsoLocal && "dso_local",
    visibility !== "default" && visibility,
    global.dllStorage,
    threadLocal && (threadLocal === "generaldynamic" ? "thread_local" : `thread_local(${threadLocal})`),
  );
}

function placementText(global: GlobalValue, separator: string): string {
  const { section, partition, comdat } = global;
  let text = section && `${separator}section ${quoted(section)}`;
  if (partition) text += `${separator}partition ${quoted(partition)}`;
  if (global.kind === "variable") {
    if (global.codeModel) text += `${separator}code_model ${quoted(global.codeModel)}`;
    for (const sanitizer of global.sanitizers) text += separator + sanitizer;
  }
  if (!comdat) return text;
  return text + separator + (comdat.name === global.name ? "comdat" : `comdat($${identifier(comdat.name)})`);
}

function variableText(printer: Printer, variable: GlobalVariable): string {
  const { initializer } = variable;
  return (
    `${printer.value(variable)} =${linkageText(variable)}${spaced(variable.unnamedAddress)}${addressSpaceText(variable.addressSpace)}` +
    spaced(
      variable.externallyInitialized && "externally_initialized",
      variable.isConstant ? "constant" : "global",
      printer.type(variable.valueType),
      initializer && printer.value(initializer),
    ) +
    `${placementText(variable, ", ")}${alignText(variable.align)}${attachmentsText(printer, variable.attachments, ", ")}${printer.attributeGroup(variable.attributes)}\n`
  );
}

function aliasText(printer: Printer, alias: GlobalAlias): string {
  const { target } = alias;
  const isSelfTyped = target.kind === "expression" && selfTypedAliasees.includes(target.opcode);
  return (
    `${printer.value(alias)} =${linkageText(alias)}${spaced(alias.kind === "alias" && alias.unnamedAddress, alias.kind)} ${printer.type(alias.valueType)}, ` +
    `${isSelfTyped ? printer.value(target) : printer.typed(target)}${placementText(alias, ", ")}${attachmentsText(printer, alias.attachments, ", ")}\n`
  );
}

function parametersText(printer: Printer, owner: IrFunction): string {
  const parameters = owner.args.map((argument) => {
    const isNamed = !owner.isDeclaration && (argument.name !== "" || !owner.context.typedPointers);
    return (
      printer.type(argument.type) +
      printer.attributes(attributesOfParameter(owner, argument.index)) +
      spaced(isNamed && printer.value(argument))
    );
  });
  return (owner.valueType.variadic ? [...parameters, "..."] : parameters).join(", ");
}

function commentsText(printer: Printer, { attributes, name, intrinsic, context }: IrFunction): string {
  const keywords = attributes.isEmpty ? [] : sortedKeys(attributes).filter((key) => !key.startsWith('"'));
  const texts = keywords.map((key) => attributeText(attributes, key, printer.types));
  const isUnknown = name.startsWith("llvm.") && !intrinsic && !context.typedPointers;
  return (
    (texts.length > 0 ? `; Function Attrs: ${texts.join(" ")}\n` : "") +
    (isUnknown ? "; Unknown intrinsic\n" : "")
  );
}

/** What follows the parameters. */
function headerTailText(printer: Printer, owner: IrFunction): string {
  const { align, garbageCollector } = owner;
  let text = spaced(owner.unnamedAddress) + codeAddressSpaceText(printer, owner.addressSpace);
  text += printer.attributeGroup(owner.attributes) + placementText(owner, " ");
  if (align > 0) text += ` align ${align}`;
  if (garbageCollector !== undefined) text += ` gc "${garbageCollector}"`;
  if (owner.operandCount === 0) return text;
  for (const role of headerConstants) {
    const constant = owner.headerConstant(role);
    if (constant) text += ` ${role} ${printer.typed(constant)}`;
  }
  return text;
}

function headerText(printer: Printer, owner: IrFunction): string {
  const attachments = attachmentsText(printer, owner.attachments, " ");
  const header =
    linkageText(owner) +
    conventionText(owner.callingConvention) +
    printer.attributes(owner.returnAttributes) +
    ` ${printer.type(owner.returnType)} ${printer.value(owner)}(${parametersText(printer, owner)})` +
    headerTailText(printer, owner);
  return (
    commentsText(printer, owner) +
    (owner.isDeclaration ? `declare${attachments}${header}` : `define${header}${attachments}`)
  );
}

function labelText(printer: Printer, block: BasicBlock): string {
  if (block.isEntry) return block.name && `\n${identifier(block.name)}:`;
  const label = `${block.name ? identifier(block.name) : (printer.localNumber(block) ?? "<badref>")}:`;
  const predecessors = block.predecessors.map((predecessor) => printer.value(predecessor)).join(", ");
  return `\n${label}${padding.slice(label.length)} ; ${predecessors ? `preds = ${predecessors}` : "No predecessors!"}`;
}

/** Joining flattens the text, so that its many small pieces die young. */
function blockText(printer: Printer, block: BasicBlock): string {
  const lines = [labelText(printer, block)];
  for (let at = block.instructions.first; at; at = at.next) {
    for (const record of at.debugRecords) lines.push(`    ${debugRecordText(printer, record)}`);
    lines.push(instructionText(printer, at));
  }
  lines.push("");
  return lines.join("\n");
}

function functionText(printer: Printer, owner: IrFunction): string {
  let text = headerText(printer, owner);
  if (owner.isDeclaration) return `${text}\n`;
  text += " {";
  for (let block = owner.blocks.first; block; block = block.next) text += blockText(printer, block);
  return `${text}${useOrdersText(printer, owner)}}\n`;
}

/** A global's whole definition or declaration, with its last newline. */
export function globalText(printer: Printer, global: GlobalValue): string {
  if (global.kind === "function") return functionText(printer, global);
  return global.kind === "variable" ? variableText(printer, global) : aliasText(printer, global);
}
