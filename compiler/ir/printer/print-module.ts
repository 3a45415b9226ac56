import type { ByteString } from "../../../support/bytes.ts";
import type { IrFunction } from "../function.ts";
import type { Module } from "../module.ts";
import { identifier, quoted } from "./names.ts";
import { globalText } from "./print-global.ts";
import { namedMetadataText, nodeText } from "./print-metadata.ts";
import { Printer } from "./printer.ts";
import { findUseOrders, useOrdersText } from "./use-orders.ts";

function headerText({ identifier: moduleName, sourceFilename, dataLayout, triple }: Module): string {
  return (
    (moduleName && !moduleName.includes("\n") ? `; ModuleID = '${moduleName}'\n` : "") +
    (sourceFilename && `source_filename = ${quoted(sourceFilename)}\n`) +
    (dataLayout.text && `target datalayout = "${dataLayout.text}"\n`) +
    (triple && `target triple = "${triple}"\n`)
  );
}

function structLines(printer: Printer): string[] {
  const structs = printer.structFinder.all();
  const ordered = [...structs.filter(({ name }) => !name), ...structs.filter(({ name }) => name)];
  return ordered.map((struct) => `${printer.type(struct)} = type ${printer.types.structBody(struct)}\n`);
}

function comdatsText(module: Module): string {
  const comdats = new Set(
    [...module.functions, ...module.variables].flatMap((global) => global.comdat ?? []),
  );
  return [...comdats].map(({ name, selection }) => `\n$${identifier(name)} = comdat ${selection}\n`).join("");
}

/** Lines after an empty one, if there are any. */
function paragraph(lines: readonly string[]): string {
  return lines.length > 0 ? `\n${lines.join("")}` : "";
}

function globalsText(printer: Printer): string {
  const { variables, aliases, ifuncs, functions } = printer.module;
  let text = "";
  for (const globals of [variables, aliases, ifuncs])
    text += paragraph([...globals].map((global) => globalText(printer, global)));
  for (const owner of functions) {
    printer.structFinder.searchThrough(owner);
    text += `\n${globalText(printer, owner)}`;
  }
  return text + useOrdersText(printer);
}

export function moduleText(printer: Printer): ByteString {
  const { module, attributeGroups, nodeNumbers } = printer;
  const assemblyLines = module.assembly ? module.assembly.slice(0, -1).split("\n") : [];
  // Printing the globals finds the structs, and numbers the attribute groups and the nodes.
  const globals = globalsText(printer);
  return (
    headerText(module) +
    paragraph(assemblyLines.map((line) => `module asm ${quoted(line)}\n`)) +
    paragraph(structLines(printer)) +
    comdatsText(module) +
    globals +
    paragraph(Array.from(attributeGroups, ([text, number]) => `attributes #${number} = { ${text} }\n`)) +
    paragraph(Array.from(module.namedMetadata, ([name, nodes]) => namedMetadataText(printer, name, nodes))) +
    paragraph(Array.from(nodeNumbers, ([node, number]) => `!${number} = ${nodeText(printer, node)}\n`))
  );
}

export function printModule(module: Module, { keepsUseOrders = false } = {}): ByteString {
  const printer = new Printer(module);
  if (keepsUseOrders) printer.useOrders = findUseOrders(module);
  return moduleText(printer);
}

export function printFunction(owner: IrFunction): ByteString {
  return globalText(new Printer(owner.parent), owner);
}
