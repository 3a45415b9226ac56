// Writes a module as assembly for gfx90a.
import type { ByteString } from "../../../../support/bytes.ts";
import type { Compilation } from "../../../codegen/backend.ts";
import { nameUnnamedGlobals } from "../../../codegen/globals.ts";
import type { MachineBlock, MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { codeObjectVersion, isKernel } from "../function-kinds.ts";
import { infoOf } from "../machine/function-info.ts";
import { configurationLines, descriptorLines, metadataText, type Kernel } from "./descriptor.ts";
import { instructionText } from "./instructions.ts";
import { indent, symbolName } from "./operands.ts";
import { ResourceCounter } from "./resources.ts";
import { addressText, linkageLines, variableText } from "./variables.ts";

/** A branch reaches 2^15 words either way, and an instruction is at most two. */
const maxBranchDistance = 2 ** 14;

function checkBranchRanges(fn: MachineFunction): void {
  const starts = new Map<MachineBlock, number>();
  let count = 0;
  for (const block of fn.blocks)
    starts.set(block, (count += block.instructions.size) - block.instructions.size);
  for (const [position, instruction] of count < maxBranchDistance ? [] : fn.instructions.entries()) {
    const [target] = instruction.operands;
    if (target?.kind === "block" && Math.abs(starts.get(target.block)! - position) >= maxBranchDistance)
      throw unsupported("a branch over more than 128 KiB of code", instruction);
  }
}

const isFallThrough = ({ opcode, operands: [target], parent }: MachineInstruction): boolean =>
  opcode === "S_BRANCH" && target.kind === "block" && target.block === parent.next;

function functionText(fn: MachineFunction, number: number): string {
  checkBranchRanges(fn);
  const name = symbolName(fn.ir);
  const labelOf = (block: MachineBlock): string => `.LBB${number}_${block.number}`;
  const align = Math.max(isKernel(fn.ir.callingConvention) ? 8 : 2, Math.log2(fn.ir.align || 1));
  let text = `${indent([".text", ...linkageLines(fn.ir), `.p2align\t${align}`, `.type\t${name},@function`])}${name}:\n`;
  for (const block of fn.blocks) {
    text += block.predecessors.length > 0 ? `${labelOf(block)}:\n` : `; %bb.${block.number}:\n`;
    text += indent(
      [...block.instructions].flatMap(
        (instruction) =>
          (isFallThrough(instruction) ? undefined : instructionText(instruction, labelOf)) ?? [],
      ),
    );
  }
  return `${text}.Lfunc_end${number}:\n\t.size\t${name}, .Lfunc_end${number}-${name}\n`;
}

function targetId({ module, options, machineFunctions }: Compilation): string {
  const [first] = machineFunctions.values();
  const written = first ? infoOf(first).subtarget.writtenFeatures : options.mattr;
  const settings = ["sramecc", "xnack"].flatMap(
    (name) => written.findLast((feature) => feature.slice(1) === name)?.replace(/^(.)(.*)/, ":$2$1") ?? [],
  );
  const [architecture, vendor = "unknown", system = "unknown", environment = ""] = module.triple.split("-");
  return `${architecture}-${vendor}-${system}-${environment}-gfx90a${settings.join("")}`;
}

export function emitModule(compilation: Compilation): ByteString {
  const { module, machineFunctions, target } = compilation;
  const isHsa = target.triple.system === "amdhsa";
  const version = codeObjectVersion(module);
  if (isHsa && version < 5) throw new UnsupportedError(`assembly for code object version ${version}`);
  nameUnnamedGlobals(module);
  const counter = new ResourceCounter(machineFunctions);
  const kernels: Kernel[] = [];
  let text = isHsa
    ? indent([`.amdgcn_target "${targetId(compilation)}"`, `.amdhsa_code_object_version ${version}`])
    : "";
  text += module.assembly;
  [...machineFunctions.values()]
    .filter(({ ir }) => ir.linkage !== "available_externally")
    .forEach((fn, number) => {
      const kernel = isKernel(fn.ir.callingConvention) ? { fn, resources: counter.of(fn) } : undefined;
      if (kernel) kernels.push(kernel);
      text +=
        indent(kernel && !isHsa ? configurationLines(kernel) : []) +
        functionText(fn, number) +
        indent(kernel && isHsa ? descriptorLines(kernel) : []);
    });
  // The instruction cache reads ahead, past the last function.
  if (isHsa) text += indent([".text", ".p2alignl 6, 3212836864", ".fill 256, 4, 3212836864"]);
  for (const fn of module.functions)
    if (fn.isDeclaration && fn.hasUses && !fn.intrinsic) text += indent(linkageLines(fn));
  for (const variable of module.variables) text += variableText(variable);
  for (const alias of module.aliases)
    text += indent([
      ...linkageLines(alias),
      `.set ${symbolName(alias)}, ${addressText(alias.target, alias)}`,
    ]);
  return isHsa ? text + metadataText(kernels, targetId(compilation)) : text;
}
