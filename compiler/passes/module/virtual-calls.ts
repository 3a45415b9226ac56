// Which virtual functions can be called, for a module that promises to load them only with `llvm.type.checked.load`.
import { appendTo } from "../../analysis/collections.ts";
import { scalarAt } from "../../analysis/constant-contents.ts";
import { isCall } from "../../analysis/effects.ts";
import { asAddress, stripPointerCasts } from "../../analysis/pointers.ts";
import type { Constant } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { GlobalValue, GlobalVariable } from "../../ir/globals.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { MetadataOperand } from "../../ir/metadata.ts";
import type { Module } from "../../ir/module.ts";

export interface VirtualCalls {
  /** The vtables whose every reader is known, so that being in one keeps no function alive. */
  readonly closedTables: Set<GlobalValue>;
  readonly calls: { readonly caller: IrFunction; readonly callee: IrFunction }[];
}

/** The values of `!vcall_visibility`. */
const visibility = { linkageUnit: 1n, translationUnit: 2n };

/** What an entry points to, be it a pointer or an offset from its own table. */
function entryTarget(entry: Constant | undefined, table: GlobalVariable): Constant | undefined {
  if (entry?.kind !== "expression") return entry;
  if (entry.opcode === "sub") {
    const base = entryTarget(entry.operand(1), table);
    if (!base || (asAddress(base)?.pointer ?? base) !== table) return undefined;
  } else if (!["trunc", "ptrtoint", "dso_local_equivalent"].includes(entry.opcode)) return entry;
  return entryTarget(entry.operand(0), table);
}

function checkedLoads(module: Module): CallInstruction[] {
  const loaders = [...module.functions].filter(({ intrinsic }) =>
    intrinsic?.startsWith("llvm.type.checked.load"),
  );
  return loaders.flatMap((loader) => loader.users).filter(isCall);
}

export function findVirtualCalls(module: Module, wholeLinkageUnit: boolean): VirtualCalls {
  const result: VirtualCalls = { closedTables: new Set(), calls: [] };
  if (!module.integerFlag("Virtual Function Elim")) return result;

  const tablesByType = new Map<MetadataOperand, { table: GlobalVariable; start: bigint }[]>();
  for (const table of module.variables) {
    const scope = table.getMetadata("vcall_visibility")?.integerAt(0);
    if (
      table.isDeclaration ||
      !(scope === visibility.translationUnit || (wholeLinkageUnit && scope === visibility.linkageUnit))
    )
      continue;
    for (const { node } of table.attachments.filter(({ kind }) => kind === "type")) {
      appendTo(tablesByType, node.operands[1], { table, start: node.integerAt(0) ?? 0n });
      result.closedTables.add(table);
    }
  }

  for (const load of checkedLoads(module)) {
    const [, offset, type] = load.args;
    for (const { table, start } of (type.kind === "metadata" && tablesByType.get(type.metadata)) || []) {
      const entry =
        offset.kind === "int"
          ? scalarAt(table.operand(0), Number(start + offset.value), module.dataLayout)
          : undefined;
      const target = entryTarget(entry, table);
      const callee = target && stripPointerCasts(target);
      if (callee?.kind === "function") result.calls.push({ caller: load.function, callee });
      else result.closedTables.delete(table);
    }
  }
  return result;
}
