import { attributesOfParameter } from "../attributes.ts";
import type { BasicBlock } from "../basic-block.ts";
import { headerConstants, type IrFunction } from "../function.ts";
import type { GlobalAlias, GlobalValue, GlobalVariable } from "../globals.ts";
import { identifier, quoted } from "./names.ts";
import { attributeText, sortedKeys } from "./print-attributes.ts";
import { alignText, codeAddressSpaceText, conventionText, instructionText } from "./print-instruction.ts";
import { attachmentsText, debugRecordText } from "./print-metadata.ts";
import { addressSpaceText } from "./print-type.ts";
import type { Printer } from "./printer.ts";

/** What brings a comment after a label to its column. */
const padding = " ".repeat(49);

/** Each word that is there, after a space. */
function words(...candidates: (string | false | undefined)[]): string {
  let text = "";
  for (const word of candidates) if (word) text += ` ${word}`;
  return text;
}

function linkageText(global: GlobalValue): string {
  const { linkage, visibility, threadLocal } = global;
  return words(
    (linkage !== "external" || (global.kind === "variable" && global.isDeclaration)) && linkage,
    global.dsoLocal && !global.isImplicitlyDsoLocal && "dso_local",
    visibility !== "default" && visibility,
    global.dllStorage,
    threadLocal && (threadLocal === "generaldynamic" ? "thread_local" : `thread_local(${threadLocal})`),
  );
}

function placementText(global: GlobalValue, separator: string): string {
  const { section, partition, comdat } = global;
  const parts = [section && `section ${quoted(section)}`, partition && `partition ${quoted(partition)}`];
  if (global.kind === "variable")
    parts.push(global.codeModel ? `code_model ${quoted(global.codeModel)}` : "", ...global.sanitizers);
  if (comdat) parts.push(comdat.name === global.name ? "comdat" : `comdat($${identifier(comdat.name)})`);
  return parts.map((part) => part && separator + part).join("");
}

function variableText(printer: Printer, variable: GlobalVariable): string {
  const { initializer } = variable;
  return (
    `${printer.value(variable)} =${linkageText(variable)}${words(variable.unnamedAddress)}${addressSpaceText(variable.addressSpace)}` +
    words(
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
  const isSelfTyped = target.kind === "expression" && /cast|inttoptr|getelementptr/.test(target.opcode);
  return (
    `${printer.value(alias)} =${linkageText(alias)}${words(alias.kind === "alias" && alias.unnamedAddress, alias.kind)} ${printer.type(alias.valueType)}, ` +
    `${isSelfTyped ? printer.value(target) : printer.typed(target)}${placementText(alias, ", ")}${attachmentsText(printer, alias.attachments, ", ")}\n`
  );
}

function parametersText(printer: Printer, owner: IrFunction): string {
  const parameters = owner.args.map((argument) => {
    const isNamed = !owner.isDeclaration && (argument.name !== "" || !owner.context.typedPointers);
    return (
      printer.type(argument.type) +
      printer.attributes(attributesOfParameter(owner, argument.index)) +
      words(isNamed && printer.value(argument))
    );
  });
  return (owner.valueType.variadic ? [...parameters, "..."] : parameters).join(", ");
}

function headerText(printer: Printer, owner: IrFunction): string {
  const { attributes, garbageCollector } = owner;
  const keywords = sortedKeys(attributes)
    .filter((key) => !key.startsWith('"'))
    .map((key) => attributeText(attributes, key, printer.types));
  const constants = headerConstants.map((role) => {
    const constant = owner.headerConstant(role);
    return constant && `${role} ${printer.typed(constant)}`;
  });
  const attachments = attachmentsText(printer, owner.attachments, " ");
  return (
    (keywords.length > 0 ? `; Function Attrs: ${keywords.join(" ")}\n` : "") +
    (owner.name.startsWith("llvm.") && !owner.intrinsic && !owner.context.typedPointers
      ? "; Unknown intrinsic\n"
      : "") +
    (owner.isDeclaration ? `declare${attachments}` : "define") +
    `${linkageText(owner)}${conventionText(owner.callingConvention)}${printer.attributes(owner.returnAttributes)} ${printer.type(owner.returnType)} ` +
    `${printer.value(owner)}(${parametersText(printer, owner)})${words(owner.unnamedAddress)}${codeAddressSpaceText(printer, owner.addressSpace)}` +
    `${printer.attributeGroup(attributes)}${placementText(owner, " ")}` +
    words(
      owner.align > 0 && `align ${owner.align}`,
      garbageCollector !== undefined && `gc "${garbageCollector}"`,
      ...constants,
    ) +
    (owner.isDeclaration ? "" : attachments)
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
  return `${text}}\n`;
}

/** A global's whole definition or declaration, with its last newline. */
export function globalText(printer: Printer, global: GlobalValue): string {
  if (global.kind === "function") return functionText(printer, global);
  return global.kind === "variable" ? variableText(printer, global) : aliasText(printer, global);
}
