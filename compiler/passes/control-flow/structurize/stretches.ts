// Steps over the parts of a rewired region that do nothing to a variable, so that putting it into SSA form costs
// as much as the phis that it needs, and not as much as the way from its definitions to its uses.
import { firstIndexWhere } from "../../../../support/binary-search.ts";
import type { Dominators } from "../../../analysis/control-flow.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { Outline } from "./outline.ts";

/**
 * A head in the dominator tree. Ifs and loops nest, so what runs between a head and one that it dominates also lies
 * between them in pre-order, unless a loop starts on the way.
 */
interface Place {
  readonly head: BasicBlock;
  readonly position: number;
  readonly depth: number;
  readonly parent: Place | undefined;
  /** An ancestor, chosen so that any other is a logarithmic number of steps away (Myers, 1983). */
  readonly leap: Place | undefined;
  /** The position of the highest dominator that a stretch may start at. */
  readonly top: number;
  /** The same, if the dominators on the way must all be flow blocks. */
  readonly flowTop: number;
}

function leapBelow(parent: Place): Place {
  const { leap, depth } = parent;
  return leap?.leap && depth - leap.depth === leap.depth - leap.leap.depth ? leap.leap : parent;
}

/** The highest dominator whose position is at least `least`, or else the place itself. */
function climb(start: Place, least: number): Place {
  let place = start;
  while (place.parent && place.parent.position >= least)
    place = place.leap && place.leap.position >= least ? place.leap : place.parent;
  return place;
}

export class Stretches {
  private readonly outline: Outline;
  private readonly places = new Map<BasicBlock, Place>();

  constructor(
    outline: Outline,
    dominators: Dominators,
    exit: BasicBlock,
    flowBlocks: ReadonlySet<BasicBlock>,
  ) {
    this.outline = outline;
    // Poison comes in where an unreachable block leads, so no stretch may hold such a head.
    let floor = 0;
    dominators.preOrder.forEach((head, position) => {
      if (head === exit) return;
      const above = dominators.immediateDominator(head);
      const parent = above && this.places.get(above);
      const comesBefore = (from: BasicBlock): boolean =>
        this.places.has(outline.headOf(from)) || (from !== head && outline.headOf(from) === head);
      const continues = parent !== undefined && head.predecessors.every(comesBefore);
      if (head.predecessors.some((from) => !dominators.isReachable(outline.headOf(from)))) floor = position;
      const continuesFlow = continues && flowBlocks.has(head) && flowBlocks.has(parent.head);
      this.places.set(head, {
        head,
        position,
        depth: dominators.depth(head),
        parent,
        leap: parent && leapBelow(parent),
        top: continues ? Math.max(parent.top, floor) : position,
        flowTop: continuesFlow ? Math.max(parent.flowTop, floor) : position,
      });
    });
  }

  /** The nearest head that dominates all of these. */
  commonDominator(heads: readonly BasicBlock[]): BasicBlock {
    const places = heads.map((head) => this.places.get(head)!).sort((a, b) => a.position - b.position);
    const [first, last] = [places[0], places[places.length - 1]];
    return first === last ? first.head : climb(last, first.position + 1).parent!.head;
  }

  /** Gives for a block the first of the longest stretch that ends with it and holds none of the `definitions`. */
  between(
    definitions: readonly BasicBlock[],
    limit: "top" | "flowTop" = "top",
  ): (block: BasicBlock) => BasicBlock {
    const { outline, places } = this;
    const positions = definitions
      .flatMap((block) => places.get(outline.headOf(block))?.position ?? [])
      .sort((a, b) => a - b);
    return (block) => {
      const head = outline.headOf(block);
      const place = places.get(head);
      if (!place) return head;
      const defined =
        positions[firstIndexWhere(positions, (position) => position > place.position) - 1] ?? -1;
      return climb(place, Math.max(place[limit], defined + 1)).head;
    };
  }
}
