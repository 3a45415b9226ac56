// Visits blocks with tables that hold only what the dominating blocks put in them.
import { appendTo } from "../../analysis/collections.ts";
import type { Dominators } from "../../analysis/control-flow.ts";
import { depthFirstSearch } from "../../analysis/graph.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Use } from "../../ir/value.ts";

interface Scoped {
  enter(): void;
  leave(): void;
}

/** A map that forgets, on leaving a scope, whatever was set in it. */
export class ScopedMap<Key, Entry> implements Scoped {
  private readonly entries = new Map<Key, Entry | undefined>();
  private readonly replaced: [Key, Entry | undefined][] = [];
  private readonly marks: number[] = [];

  get(key: Key): Entry | undefined {
    return this.entries.get(key);
  }

  set(key: Key, entry: Entry): void {
    this.replaced.push([key, this.entries.get(key)]);
    this.entries.set(key, entry);
  }

  enter(): void {
    this.marks.push(this.replaced.length);
  }

  leave(): void {
    for (const [key, entry] of this.replaced.splice(this.marks.pop() ?? 0).reverse())
      this.entries.set(key, entry);
  }
}

export function walkDominatorTree(
  dominators: Dominators,
  tables: readonly Scoped[],
  visit: (block: BasicBlock) => void,
): void {
  depthFirstSearch(dominators.roots[0], (block) => dominators.children(block), {
    enter(block) {
      for (const table of tables) table.enter();
      visit(block);
    },
    leave() {
      for (const table of tables) table.leave();
    },
  });
}

/** The operands of phis, by the block that they come from: that is where they count as used. */
export function phiUsesByBlock(fn: IrFunction): Map<BasicBlock, Use[]> {
  const uses = new Map<BasicBlock, Use[]>();
  for (const block of fn.blocks) {
    for (const phi of block.phis)
      for (const use of phi.operandUses) appendTo(uses, phi.incomingBlocks[use.index], use);
  }
  return uses;
}
