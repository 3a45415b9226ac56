import type { ByteString } from "../../../../support/bytes.ts";
import type { Module } from "../../../ir/module.ts";
import { metadataText, nodeText } from "../../../ir/printer/print-metadata.ts";
import { moduleText } from "../../../ir/printer/print-module.ts";
import { Printer } from "../../../ir/printer/printer.ts";
import type { StackObject } from "../frame.ts";
import {
  debugInfoFields,
  frameFields,
  functionFlags,
  laterFunctionFlags,
  unusedLists,
} from "../function-fields.ts";
import type { MachineBlock, MachineFunction } from "../function.ts";
import { evenProbability, guessSuccessors } from "../successors.ts";
import { defaulted, Defaulted, Flow, writeFields, type Fields, type FieldValue } from "../yaml-fields.ts";
import { instructionText } from "./print-instruction.ts";
import {
  classOrBankText,
  laneMaskText,
  localValueText,
  registerText,
  stackObjectNumber,
} from "./print-operand.ts";
import { yamlText } from "./write-yaml.ts";

function labelText({ number, irBlock, attributes }: MachineBlock, printer: Printer): string {
  const all = irBlock && !irBlock.name ? [localValueText(irBlock, printer), ...attributes] : attributes;
  return `bb.${number}${irBlock?.name ? `.${irBlock.name}` : ""}${all.length > 0 ? ` (${all.join(", ")})` : ""}:`;
}

function successorsLine(block: MachineBlock, simplifies: boolean): string[] {
  const { successors, probabilities } = block;
  const even = evenProbability(block);
  const showsChances = !simplifies || [...probabilities.values()].some((chance) => chance !== even);
  const guessed = guessSuccessors(block);
  const isImplied =
    guessed.length === successors.length && guessed.every((guess, index) => guess === successors[index]);
  if (isImplied && (successors.length === 0 || !showsChances)) return [];
  const entries = successors.map((successor) => {
    const chance = (probabilities.get(successor) ?? even).toString(16).padStart(8, "0");
    return ` %bb.${successor.number}${showsChances ? `(0x${chance})` : ""}`;
  });
  return [`successors:${entries.join()}`];
}

function liveInsLine({ liveIns, liveLanes }: MachineBlock): string[] {
  const entries = liveIns.map((register) => {
    const lanes = liveLanes.get(register);
    return registerText(register) + (lanes === undefined ? "" : `:${laneMaskText(lanes)}`);
  });
  return entries.length > 0 ? [`liveins: ${entries.join(", ")}`] : [];
}

function blockText(block: MachineBlock, printer: Printer, simplifies: boolean): string {
  const lists = [...successorsLine(block, simplifies), ...liveInsLine(block)];
  let text = `  ${labelText(block, printer)}\n${lists.map((line) => `    ${line}\n`).join("")}`;
  if (lists.length > 0 && block.instructions.first) text += "  \n";
  for (const instruction of block.instructions) {
    const continues = instruction.next?.isBundled === true;
    const line = instructionText(instruction, block.parent, printer);
    if (instruction.isBundled) text += `      ${line}\n${continues ? "" : "    }\n"}`;
    else text += `    ${line}${continues ? " {" : ""}\n`;
  }
  return text;
}

const list = (items: readonly FieldValue[]): Defaulted => new Defaulted(items, items.length === 0);

function stackEntry(object: StackObject, fn: MachineFunction, printer: Printer): Flow {
  const { fixed, type, debugInfo = [] } = object;
  const hasAccessFlags = fixed && type !== "spill-slot";
  return new Flow({
    id: stackObjectNumber(object, fn),
    name: fixed ? undefined : defaulted(object.alloca?.name ?? "", ""),
    type: defaulted<string>(type, "default"),
    offset: defaulted(object.offset, 0),
    size: type === "variable-sized" ? undefined : object.size,
    alignment: object.align,
    "stack-id": defaulted(object.stackId, "default"),
    isImmutable: hasAccessFlags ? defaulted(object.isImmutable ?? false, false) : undefined,
    isAliased: hasAccessFlags ? defaulted(object.isAliased ?? false, false) : undefined,
    "callee-saved-register": defaulted(object.calleeSaved ? registerText(object.calleeSaved) : "", ""),
    "callee-saved-restored": defaulted(object.isRestored ?? true, true),
    "local-offset": object.localOffset,
    ...Object.fromEntries(
      debugInfoFields.map((key, index) => [
        key,
        defaulted(debugInfo[index] ? metadataText(printer, debugInfo[index]) : "", ""),
      ]),
    ),
  });
}

function registerFields(fn: MachineFunction): Fields {
  const registers = fn.virtualRegisters
    .filter((register) => register.name === "")
    .map(
      (register) =>
        new Flow({
          id: register.id,
          class: classOrBankText(register),
          "preferred-register": defaulted(register.preferred ? registerText(register.preferred) : "", ""),
          flags: new Defaulted(new Flow(register.flags), register.flags.length === 0),
        }),
    );
  const liveIns = [...fn.liveIns].map(
    ([register, copy]) =>
      new Flow({ reg: registerText(register), "virtual-reg": defaulted(copy ? registerText(copy) : "", "") }),
  );
  return {
    registers: list(registers),
    liveins: list(liveIns),
    calleeSavedRegisters: fn.calleeSaved && new Flow(fn.calleeSaved.map(registerText)),
  };
}

function functionText(fn: MachineFunction, printer: Printer, simplifies: boolean): string {
  const { frame } = fn;
  const moduleNodeCount = printer.nodeNumbers.size;
  const body = Array.from(fn.blocks, (block) => blockText(block, printer, simplifies)).join("  \n");
  const ownNodes =
    printer.nodeNumbers.size > moduleNodeCount ? [...printer.nodeNumbers].slice(moduleNodeCount) : [];
  const stack = (objects: readonly StackObject[]): Defaulted =>
    list(objects.filter(({ isDead }) => !isDead).map((object) => stackEntry(object, fn, printer)));
  const fields: Fields = {
    name: fn.name,
    alignment: fn.alignment,
    ...writeFields(fn, functionFlags),
    noPhis: fn.noPhis,
    isSSA: fn.isSSA,
    noVRegs: fn.noVRegs,
    hasFakeUses: fn.instructions.some(({ opcode }) => opcode === "FAKE_USE"),
    ...writeFields(fn, laterFunctionFlags),
    ...registerFields(fn),
    frameInfo: writeFields(frame, frameFields),
    fixedStack: stack(frame.fixedObjects.toReversed()),
    stack: stack(frame.objects),
    ...Object.fromEntries(unusedLists.map((key) => [key, list([])])),
    machineFunctionInfo: fn.info?.write(),
    machineMetadataNodes:
      ownNodes.length > 0
        ? ownNodes.map(([node, number]) => `!${number} = ${nodeText(printer, node)}`)
        : undefined,
  };
  for (const [node] of ownNodes) printer.nodeNumbers.delete(node);
  return `---\n${yamlText(fields, simplifies)}body:             |\n${body}...\n`;
}

/** The module and its machine functions. `simplifies` leaves out what a reader can infer. */
export function printMir(
  module: Module,
  functions: Iterable<MachineFunction>,
  simplifies: boolean,
): ByteString {
  const printer = new Printer(module);
  let text = `--- |\n  ${moduleText(printer).slice(0, -1).replaceAll("\n", "\n  ")}\n...\n`;
  for (const fn of functions) text += functionText(fn, printer, simplifies);
  return text;
}
