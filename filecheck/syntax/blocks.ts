import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";

const block = /\{\{.*?\}\}|\[\[(?!\[)(?:\\.|\[(?:\[:\w+:\]|[^[\]]|\[(?!:))*\]|[^[\]\\])*\]\]/g;

/** The parts of a regular expression in which its operators are ordinary characters. */
export const escapesAndBrackets = /\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]/gs;

interface Block extends Span {
  /** The regular expression in the block, if it has one. */
  readonly regex?: Span;
}

/** Where the `{{…}}` and `[[…]]` blocks of a pattern stand. Unlike the parser, this refuses nothing. */
export function findBlocks(pattern: ByteString): Block[] {
  return [...pattern.matchAll(block)].map(({ 0: text, index: start }) => {
    const end = start + text.length;
    const opening = /^(?:\{\{|\[\[\$?\w+:)/.exec(text)?.[0];
    return { start, end, regex: opening ? { start: start + opening.length, end: end - 2 } : undefined };
  });
}
