import { appendTo } from "../../analysis/collections.ts";
import { DominanceFrontiers } from "../../analysis/dominance-frontier.ts";
import { DominatorTree } from "../../analysis/dominator-tree.ts";
import { reachableFrom } from "../../analysis/graph.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { poison } from "../../ir/constants.ts";
import { Phi } from "../../ir/instructions/control.ts";
import type { Type } from "../../ir/types.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { commonIncomingValue } from "./blocks.ts";

/** A view of a function in which stretches of blocks that define nothing count as one. */
export interface Shortcuts {
  /** The first block of the stretch that holds a block. */
  headOf(block: BasicBlock): BasicBlock;
  /** Whether the variable is poison after a block that does not define it. */
  isLostIn?(block: BasicBlock): boolean;
}

/** One for each edge, in the order of the block's phis if it has any. */
function incomingBlocks(block: BasicBlock): BasicBlock[] {
  const { first } = block.instructions;
  return first?.kind === "phi" ? [...first.incomingBlocks] : block.predecessors;
}

/** Another phi of the block that always has the same value. */
function twinOf(phi: Phi): Phi | undefined {
  // A twin would use all that this phi does.
  if (phi.operands.some((value) => value !== phi && isInstruction(value) && value.hasOneUse))
    return undefined;
  const values = new Map(phi.incoming.map(({ block, value }) => [block, value]));
  const matches = (other: Phi): boolean =>
    other.incoming.every(
      ({ block, value }) => value === (values.get(block) === phi ? other : values.get(block)),
    );
  for (let other = phi.parent.instructions.first; other?.kind === "phi"; other = other.next)
    if (other !== phi && other.type === phi.type && matches(other)) return other;
  return undefined;
}

/**
 * Puts one variable that has definitions in several blocks into SSA form. Give it every definition, then ask
 * for values: it adds the phis that those need. Where no definition reaches, the value is poison.
 */
export class SsaUpdater {
  readonly insertedPhis: Phi[] = [];
  private readonly type: Type;
  private readonly name: string;
  private readonly shortcuts: Shortcuts | undefined;
  private readonly defining = new Set<BasicBlock>();
  private readonly atEnd = new Map<BasicBlock, Value>();

  constructor(type: Type, name = "", shortcuts?: Shortcuts) {
    this.shortcuts = shortcuts;
    this.type = type;
    this.name = name;
  }

  /** Says what the variable holds at the end of a block. */
  define(block: BasicBlock, value: Value): void {
    this.defining.add(block);
    this.atEnd.set(block, value);
  }

  valueAtEnd(block: BasicBlock): Value {
    const source = this.standIn(block);
    if (!this.atEnd.has(source)) this.solveRegionAbove(source);
    return this.atEnd.get(source)!;
  }

  /** The value before any definition in the block. */
  valueAtStart(block: BasicBlock): Value {
    if (!this.defining.has(block)) return this.valueAtEnd(block);
    const sources = incomingBlocks(block);
    const values = sources.map((source) => this.valueAtEnd(source));
    const phi = block.prepend(new Phi(this.type));
    sources.forEach((source, index) => phi.addIncoming(values[index], source));
    return this.keepNeeded([phi]).get(phi) ?? phi;
  }

  private standIn(block: BasicBlock): BasicBlock {
    const { shortcuts, defining } = this;
    if (!shortcuts || defining.has(block)) return block;
    if (!shortcuts.isLostIn?.(block)) return shortcuts.headOf(block);
    this.define(block, poison(this.type));
    return block;
  }

  /** Finds the value of every block between `target` and the nearest blocks whose value is known. */
  private solveRegionAbove(target: BasicBlock): void {
    const { atEnd, shortcuts } = this;
    const below = new Map<BasicBlock, BasicBlock[]>();
    const region = reachableFrom(target, (block) => {
      if (atEnd.has(block)) return [];
      const above = block.predecessors;
      if (above.length === 0) atEnd.set(block, poison(this.type));
      const sources = above.map((from) => this.standIn(from));
      if (shortcuts) for (const source of sources) if (source !== block) appendTo(below, source, block);
      return sources;
    });
    const known = [...region].filter((block) => atEnd.has(block));
    const open = new Set([...region].filter((block) => !atEnd.has(block)));
    const tree = new DominatorTree(known, (block) =>
      shortcuts ? (below.get(block) ?? []) : block.successors.filter((next) => open.has(next)),
    );

    const joins = new DominanceFrontiers(tree).iterated(known).reverse();
    const sources = joins.map(incomingBlocks);
    const phis = joins.map((block) => block.prepend(new Phi(this.type)));
    for (const phi of phis) atEnd.set(phi.parent, phi);
    for (const block of [...tree.preOrder, ...open]) {
      const dominator = tree.immediateDominator(block);
      if (!atEnd.has(block)) atEnd.set(block, dominator ? atEnd.get(dominator)! : poison(this.type));
    }
    phis.forEach((phi, index) =>
      sources[index].forEach((source) => phi.addIncoming(atEnd.get(this.standIn(source))!, source)),
    );

    const replaced = this.keepNeeded(phis);
    for (const block of open) {
      for (let value = replaced.get(atEnd.get(block)!); value; value = replaced.get(value))
        atEnd.set(block, value);
    }
  }

  /** Erases the new phis that merge nothing or repeat another, and returns what replaced each. */
  private keepNeeded(phis: readonly Phi[]): Map<Value, Value> {
    const replaced = new Map<Value, Value>();
    const fresh = new Set<Value>(phis);
    const pending = [...phis];
    for (let phi = pending.pop(); phi; phi = pending.pop()) {
      const replacement = replaced.has(phi) ? undefined : (commonIncomingValue(phi) ?? twinOf(phi));
      if (!replacement) continue;
      for (const user of phi.users) if (user.kind === "phi" && fresh.has(user)) pending.push(user);
      replaced.set(phi, replacement);
      phi.replaceAndErase(replacement);
    }
    for (const phi of phis.filter((candidate) => !replaced.has(candidate))) {
      phi.setName(this.name);
      this.insertedPhis.push(phi);
    }
    return replaced;
  }
}
