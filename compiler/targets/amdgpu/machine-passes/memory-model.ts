// Gives atomics, fences and volatile accesses the waits and cache controls that gfx90a's memory model asks for.
import { fenceOrderings, syncScopesOf } from "../../../codegen/global-isel/translate/memory.ts";
import { MachineBuilder } from "../../../codegen/mir/builder.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { immediate, MemoryFlag } from "../../../codegen/mir/operands.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import { semanticsOf, type Semantics } from "../../../codegen/orderings.ts";
import { Format, hasFormat, opcodeNamed } from "../machine/opcodes.ts";
import { CachePolicy } from "../select/memory.ts";
import { encodeWait, fullWait } from "./wait-counts.ts";

const Scope = { singlethread: 0, wavefront: 1, workgroup: 2, agent: 3, "": 4 } as const;

function scopeNamed(name: string, instruction: MachineInstruction): number {
  const key = name.replace(/-?one-as$/, "");
  if (!Object.hasOwn(Scope, key)) throw unsupported(`the synchronisation scope '${name}'`, instruction);
  return Scope[key as keyof typeof Scope];
}

const waitForAll = (builder: MachineBuilder): void =>
  void builder.emit("S_WAITCNT", [], [encodeWait(fullWait)]);

function release(builder: MachineBuilder, scope: number): void {
  if (scope === Scope[""]) builder.emit("BUFFER_WBL2", [], [0]);
  if (scope >= Scope.workgroup) waitForAll(builder);
}

/** A work-group shares its first cache, and the whole device the second. */
function acquire(builder: MachineBuilder, scope: number): void {
  if (scope >= Scope.workgroup) waitForAll(builder);
  if (scope === Scope[""]) builder.emit("BUFFER_INVL2", []);
  if (scope >= Scope.agent) builder.emit("BUFFER_WBINVL1_VOL", []);
}

function bypassFirstCache(load: MachineInstruction): void {
  if (!hasFormat(load, Format.flat)) return;
  const index = opcodeNamed(load.opcode).operands.length - 1;
  load.operands[index] = immediate(load.immediate(index) | CachePolicy.glc);
}

function order(
  builder: MachineBuilder,
  instruction: MachineInstruction,
  semantics: Semantics,
  scope: number,
): void {
  if (semantics.releases) release(builder.before(instruction), scope);
  if (semantics.acquires) acquire(builder.after(instruction), scope);
}

export function applyMemoryModel(fn: MachineFunction): void {
  const builder = new MachineBuilder(fn.entry);
  for (const instruction of fn.instructions) {
    const [memory] = instruction.memory;
    const isPlainLoad = !fn.has(instruction, Trait.store);
    if (instruction.opcode === "ATOMIC_FENCE") {
      order(
        builder,
        instruction,
        semanticsOf(fenceOrderings[instruction.immediate(0)]),
        scopeNamed(syncScopesOf(fn.ir.parent)[instruction.immediate(1)] ?? "", instruction),
      );
      instruction.remove();
    } else if (memory?.ordering) {
      const scope = scopeNamed(memory.syncScope ?? "", instruction);
      if (isPlainLoad && scope >= Scope.agent) bypassFirstCache(instruction);
      order(builder, instruction, semanticsOf(memory.ordering, memory.failureOrdering), scope);
    } else if (memory && memory.flags & MemoryFlag.volatile) {
      if (isPlainLoad) bypassFirstCache(instruction);
      waitForAll(builder.after(instruction));
    }
  }
}
