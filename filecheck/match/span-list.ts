import { firstIndexWhere } from "../../support/binary-search.ts";
import type { Span } from "../../support/diagnostic.ts";

const longestBlock = 512;

/** Spans that do not overlap, in order. They are kept in blocks, so that adding one moves few others. */
export class SpanList {
  private readonly blocks: Span[][] = [];

  /** Gives the first span that the new one overlaps, or else adds it. */
  addUnlessOverlapping(span: Span): Span | undefined {
    const { blocks } = this;
    if (blocks.length === 0) {
      blocks.push([span]);
      return undefined;
    }
    const endsLater = ({ end }: Span): boolean => end > span.start;
    const index = Math.min(
      firstIndexWhere(blocks, (block) => endsLater(block[block.length - 1])),
      blocks.length - 1,
    );
    const block = blocks[index];
    const place = firstIndexWhere(block, endsLater);
    if (place < block.length && block[place].start < span.end) return block[place];

    block.splice(place, 0, span);
    if (block.length > longestBlock) blocks.splice(index + 1, 0, block.splice(longestBlock / 2));
    return undefined;
  }
}
