// In position-independent code each pointer in a table costs a relocation at load time. Offsets from the
// table itself cost none, and half the space.
import { scalarAt } from "../../analysis/constant-contents.ts";
import { offsetOf, stripConstantOffsets } from "../../analysis/pointers.ts";
import { unfoldedExpression } from "../../ir/compound-constants.ts";
import { constantAggregate, constantInt, type Constant } from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { declareIntrinsic } from "../../ir/declarations.ts";
import { GlobalVariable } from "../../ir/globals.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import type { GetElementPtr, Load } from "../../ir/instructions/memory.ts";
import { BinaryOperator } from "../../ir/instructions/operations.ts";
import type { Module } from "../../ir/module.ts";
import type { User, Value } from "../../ir/value.ts";
import { isDarwin } from "../../targets/triple.ts";
import type { PassContext } from "../pass.ts";

/** The only use of a table: `load (getelementptr table, index * stride)`. */
interface Lookup {
  readonly address: GetElementPtr;
  readonly load: Load;
  readonly index: Value;
  readonly stride: number;
}

interface Entry {
  readonly pointer: Constant;
  readonly pointee: GlobalVariable;
}

const offsetBytes = 4;

function soleUser(value: Value): User | undefined {
  return value.hasOneUse ? value.firstUse?.user : undefined;
}

/** Only between these is the distance known when the module is linked. */
function isLocalConstant(value: Value): value is GlobalVariable {
  return value.kind === "variable" && value.isConstant && value.hasLocalLinkage && !value.threadLocal;
}

function findLookup(table: GlobalVariable, layout: DataLayout): Lookup | undefined {
  const address = soleUser(table);
  if (address?.kind !== "getelementptr") return undefined;
  const load = soleUser(address);
  if (load?.kind !== "load" || !load.isSimple || !load.hasOneUse) return undefined;
  // `llvm.load.relative` takes and gives pointers of address space 0.
  if (load.type !== table.context.ptr || table.addressSpace !== 0 || layout.pointerBits() !== 64)
    return undefined;

  const offset = offsetOf(address, layout);
  if (offset?.constant !== 0n || offset.scales.size !== 1) return undefined;
  const [[index, stride]] = offset.scales;
  return stride >= layout.storeSize(load.type) ? { address, load, index, stride: Number(stride) } : undefined;
}

function readEntries(contents: Constant, { load, stride }: Lookup, layout: DataLayout): Entry[] | undefined {
  const entries: Entry[] = [];
  for (let offset = 0; offset < layout.allocSize(contents.type); offset += stride) {
    const pointer = scalarAt(contents, offset, layout);
    if (pointer?.type !== load.type) return undefined;
    const pointee = stripConstantOffsets(pointer, layout).base;
    if (!isLocalConstant(pointee)) return undefined;
    entries.push({ pointer, pointee });
  }
  return entries;
}

function addRelativeTable(table: GlobalVariable, entries: readonly Entry[]): GlobalVariable {
  const { i32, i64 } = table.context;
  const relative = new GlobalVariable(`${table.name}.rel`, table.context.array(i32, entries.length));
  relative.linkage = table.linkage;
  relative.isConstant = true;
  relative.unnamedAddress = "unnamed_addr";
  relative.align = offsetBytes;

  const addressOf = (pointer: Constant): Constant => unfoldedExpression("ptrtoint", i64, [pointer]);
  const distanceTo = ({ pointer }: Entry): Constant =>
    unfoldedExpression("trunc", i32, [
      unfoldedExpression("sub", i64, [addressOf(pointer), addressOf(relative)]),
    ]);
  relative.initializer = constantAggregate(relative.valueType, entries.map(distanceTo));
  return table.parent.add(relative, table);
}

function rewriteLookup({ address, load, index }: Lookup, relative: GlobalVariable): void {
  const offset = new BinaryOperator(
    "shl",
    index,
    constantInt(index.type, Math.log2(offsetBytes)),
  ).insertBefore(address);
  offset.setName("reltable.shift");
  offset.debugLocation = address.debugLocation;

  const callee = declareIntrinsic(relative.parent, "llvm.load.relative", [index.type]);
  const call = new CallInstruction("call", callee.valueType, callee, [relative, offset]).insertBefore(load);
  call.setName("reltable.intrinsic");
  call.debugLocation = load.debugLocation;
  load.replaceAndErase(call);
  address.erase();
}

/** The byte offset is computed in the index's own type, where it is signed. */
function offsetsFit({ index }: Lookup, count: number): boolean {
  return (
    index.type.kind === "integer" &&
    index.type.bits > 2 &&
    (count - 1) * offsetBytes < 2 ** (index.type.bits - 1)
  );
}

export default function convertLookupTables(module: Module, { target }: PassContext): void {
  if (!target.buildsRelativeLookupTables) return;
  // For an `unnamed_addr` pointee these targets emit a relocation that their linkers mishandle.
  const pointeesNeedAddresses = target.isAArch64 || (target.isX86 && isDarwin(target.triple));

  for (const table of module.variables) {
    const contents = isLocalConstant(table) ? table.definitiveInitializer : undefined;
    const lookup = contents && findLookup(table, module.dataLayout);
    const entries = lookup && readEntries(contents, lookup, module.dataLayout);
    if (!entries || !offsetsFit(lookup, entries.length)) continue;

    if (pointeesNeedAddresses) for (const { pointee } of entries) pointee.unnamedAddress = undefined;
    rewriteLookup(lookup, addRelativeTable(table, entries));
    table.erase();
  }
}
