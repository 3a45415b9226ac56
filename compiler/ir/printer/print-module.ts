import type { ByteString } from "../../../support/bytes.ts";
import type { IrFunction } from "../function.ts";
import type { Module } from "../module.ts";
import { identifier, metadataIdentifier, quoted } from "./names.ts";
import { globalText } from "./print-global.ts";
import { metadataText, nodeText } from "./print-metadata.ts";
import { Printer } from "./printer.ts";

function headerText({ identifier: moduleName, sourceFilename, dataLayout, triple }: Module): string {
  return (
    (moduleName && !moduleName.includes("\n") ? `; ModuleID = '${moduleName}'\n` : "") +
    (sourceFilename && `source_filename = ${quoted(sourceFilename)}\n`) +
    (dataLayout.text && `target datalayout = "${dataLayout.text}"\n`) +
    (triple && `target triple = "${triple}"\n`)
  );
}

function structLines(printer: Printer): string[] {
  const { structs } = printer;
  const ordered = [...structs.filter(({ name }) => !name), ...structs.filter(({ name }) => name)];
  return ordered.map((struct) => `${printer.type(struct)} = type ${printer.types.structBody(struct)}\n`);
}

function comdatLines(module: Module): string[] {
  const comdats = new Set(
    [...module.functions, ...module.variables].flatMap((global) => global.comdat ?? []),
  );
  return [...comdats].map(({ name, selection }) => `$${identifier(name)} = comdat ${selection}\n`);
}

export function moduleText(printer: Printer): ByteString {
  const { module } = printer;
  const parts = [headerText(module)];
  const addParagraph = (lines: readonly string[]): void => {
    if (lines.length > 0) parts.push("\n", lines.join(""));
  };
  const assemblyLines = module.assembly ? module.assembly.slice(0, -1).split("\n") : [];
  addParagraph(assemblyLines.map((line) => `module asm ${quoted(line)}\n`));
  addParagraph(structLines(printer));
  for (const line of comdatLines(module)) addParagraph([line]);
  for (const globals of [module.variables, module.aliases, module.ifuncs]) {
    addParagraph([...globals].map((global) => globalText(printer, global)));
  }
  for (const owner of module.functions) addParagraph([globalText(printer, owner)]);
  addParagraph(
    Array.from(printer.attributeGroups, ([text, number]) => `attributes #${number} = { ${text} }\n`),
  );
  addParagraph(
    Array.from(
      module.namedMetadata,
      ([name, nodes]) =>
        `!${metadataIdentifier(name)} = !{${nodes.map((node) => metadataText(printer, node)).join(", ")}}\n`,
    ),
  );
  addParagraph(
    Array.from(printer.nodeNumbers, ([node, number]) => `!${number} = ${nodeText(printer, node)}\n`),
  );
  return parts.join("");
}

export function printModule(module: Module): ByteString {
  return moduleText(new Printer(module));
}

export function printFunction(owner: IrFunction): ByteString {
  return globalText(new Printer(owner.parent), owner);
}
