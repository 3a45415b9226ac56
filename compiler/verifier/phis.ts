import type { BasicBlock } from "../ir/basic-block.ts";
import type { Phi } from "../ir/instructions/control.ts";
import { isTokenLike } from "../ir/target-types.ts";
import { check } from "./violation.ts";

/** Up to this many, comparing each entry with all is quicker than sorting them. */
const fewEntries = 8;

function hasEachOnce({ incomingBlocks }: Phi, predecessors: readonly BasicBlock[]): boolean {
  return (
    incomingBlocks.length === predecessors.length &&
    incomingBlocks.every(
      (block, index) => predecessors.includes(block) && incomingBlocks.indexOf(block) === index,
    )
  );
}

const byId = (a: BasicBlock, b: BasicBlock): number => a.id - b.id;

/** `predecessors` are sorted. */
function checkEntries(phi: Phi, predecessors: readonly BasicBlock[]): void {
  const entries = phi.incoming.sort((a, b) => byId(a.block, b.block));
  check(
    entries.length === predecessors.length,
    "PHINode should have one entry for each predecessor of its parent basic block!",
    phi,
  );
  entries.forEach(({ block: from, value }, index) => {
    const previous = entries[Math.max(index - 1, 0)];
    check(
      previous.block !== from || previous.value === value,
      "PHI node has multiple entries for the same basic block with different incoming values!",
      phi,
      from,
      value,
      previous.value,
    );
    check(
      from === predecessors[index],
      "PHI node entries do not match predecessors!",
      phi,
      from,
      predecessors[index],
    );
  });
}

export function checkPhiEntries(block: BasicBlock): void {
  const { predecessors } = block;
  for (let phi = block.instructions.first; phi?.kind === "phi"; phi = phi.next) {
    if (predecessors.length > fewEntries || !hasEachOnce(phi, predecessors))
      checkEntries(phi, predecessors.sort(byId));
  }
}

export function checkPhi(phi: Phi): void {
  check(
    !phi.previous || phi.previous.kind === "phi",
    "PHI nodes not grouped at top of basic block!",
    phi,
    phi.parent,
  );
  check(!isTokenLike(phi.type), "PHI nodes cannot have token type!");
  check(
    phi.operandUses.every(({ value }) => value.type === phi.type),
    "PHI node operands are not the same type as the result!",
    phi,
  );
}
