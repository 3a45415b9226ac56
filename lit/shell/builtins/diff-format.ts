import { diffArrays } from "diff";

/** A run of lines that both sides share, or the lines that one side has in place of the other's. */
interface Block {
  readonly isShared: boolean;
  readonly lines: readonly [left: string[], right: string[]];
}

interface Hunk {
  /** How many lines come before the hunk on each side. */
  readonly starts: readonly [number, number];
  readonly blocks: Block[];
}

export interface Side {
  readonly name: string;
  /** Each with its newline, if it has one. */
  readonly lines: string[];
}

/** Beyond this many edits, finding the fewest takes too long, and one file is shown replacing the other. */
const maxEditLength = 2000;

function blocksOf(left: string[], right: string[]): Block[] {
  const changes = diffArrays(left, right, { maxEditLength });
  if (!changes) return [{ isShared: false, lines: [left, right] }];
  const blocks: Block[] = [];
  for (const { added, removed, value } of changes) {
    if (!added && !removed) {
      blocks.push({ isShared: true, lines: [value, value] });
      continue;
    }
    const [before, after] = blocks.at(-1)?.isShared === false ? (blocks.pop() as Block).lines : [[], []];
    blocks.push({ isShared: false, lines: removed ? [value, after] : [before, value] });
  }
  return blocks;
}

function shared(lines: string[]): Block {
  return { isShared: true, lines: [lines, lines] };
}

function hunksOf(blocks: Block[], context: number): Hunk[] {
  const hunks: Hunk[] = [];
  let [left, right] = [0, 0];
  let isOpen = false;
  for (const [index, block] of blocks.entries()) {
    const [lines] = block.lines;
    if (!block.isShared && !isOpen) {
      const before = blocks[index - 1]?.lines[0] ?? [];
      const lead = before.slice(Math.max(0, before.length - context));
      hunks.push({ starts: [left - lead.length, right - lead.length], blocks: [shared(lead)] });
      isOpen = true;
    }
    const endsHunk: boolean = block.isShared && (lines.length > 2 * context || index === blocks.length - 1);
    if (isOpen) hunks.at(-1)?.blocks.push(endsHunk ? shared(lines.slice(0, context)) : block);
    isOpen &&= !endsHunk;
    left += lines.length;
    right += block.lines[1].length;
  }
  return hunks;
}

function marked(mark: string, lines: string[]): string {
  return lines.map((line) => mark + line).join("");
}

function lengthOf({ blocks }: Hunk, side: number): number {
  return blocks.reduce((sum, block) => sum + block.lines[side].length, 0);
}

function unifiedHunk(hunk: Hunk): string {
  const [left, right] = hunk.starts.map((start, side) => {
    const length = lengthOf(hunk, side);
    return length === 1 ? `${start + 1}` : `${length === 0 ? start : start + 1},${length}`;
  });
  const body = hunk.blocks.map(({ isShared, lines }) =>
    isShared ? marked(" ", lines[0]) : marked("-", lines[0]) + marked("+", lines[1]),
  );
  return `@@ -${left} +${right} @@\n${body.join("")}`;
}

function contextHunk(hunk: Hunk): string {
  const halves = hunk.starts.map((start, side) => {
    const length = lengthOf(hunk, side);
    const range = length <= 1 ? `${start + length}` : `${start + 1},${start + length}`;
    const heading = side === 0 ? `*** ${range} ****\n` : `--- ${range} ----\n`;
    if (hunk.blocks.every(({ isShared, lines }) => isShared || lines[side].length === 0)) return heading;
    const body = hunk.blocks.map(({ isShared, lines }) =>
      marked(isShared ? "  " : lines[1 - side].length > 0 ? "! " : side === 0 ? "- " : "+ ", lines[side]),
    );
    return heading + body.join("");
  });
  return `***************\n${halves.join("")}`;
}

export function formatDifferences(
  left: Side,
  right: Side,
  style: { unified: boolean; context: number },
): string {
  const hunks = hunksOf(blocksOf(left.lines, right.lines), style.context);
  return style.unified
    ? `--- ${left.name}\n+++ ${right.name}\n${hunks.map(unifiedHunk).join("")}`
    : `*** ${left.name}\n--- ${right.name}\n${hunks.map(contextHunk).join("")}`;
}
