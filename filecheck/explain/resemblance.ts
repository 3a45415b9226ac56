import type { ByteString } from "../../support/bytes.ts";
import { directivesOf, type Expectation } from "./expectations.ts";
import { valueOf, type Bindings } from "./probe.ts";

/** The stretches of text that a match must hold, between the regular expressions. */
export function fixedTexts(expectation: Expectation, bindings: Bindings): ByteString[] {
  const texts: ByteString[] = [];
  for (const { pattern } of directivesOf(expectation)) {
    const substitutions = pattern.substitutions.values();
    texts.push("");
    for (const piece of pattern.pieces) {
      const substitution = piece.kind === "supplied" ? substitutions.next().value : undefined;
      const text = piece.kind === "literal" ? piece.text : substitution && valueOf(substitution, bindings);
      if (text === undefined) texts.push("");
      else texts[texts.length - 1] += text;
    }
  }
  return texts.filter((text) => text.trim() !== "");
}

/** Visits each pair of neighbouring bytes, or the only byte, whatever the case and the blanks. */
function forEachGram(text: ByteString, visit: (gram: number) => void): void {
  const plain = text.toLowerCase().replace(/[ \t]/g, "");
  for (let index = 0; index < plain.length; index++) {
    const code = plain.charCodeAt(index);
    if (plain.length === 1 || index > 0) visit(plain.charCodeAt(index - 1) * 256 + code || code);
  }
}

/** Gives a function that rates from 0 to 1 how much a line looks like the one that the texts describe. */
export function resemblanceTo(texts: readonly ByteString[]): (line: ByteString) => number {
  const wanted = new Map<number, number>();
  let total = 0;
  for (const text of texts) {
    forEachGram(text, (gram) => {
      wanted.set(gram, (wanted.get(gram) ?? 0) + 1);
      total++;
    });
  }
  return (line) => {
    if (total === 0) return 0;
    const left = new Map(wanted);
    let shared = 0;
    let size = 0;
    const take = (gram: number): void => {
      const count = left.get(gram);
      if (!count) return;
      left.set(gram, count - 1);
      shared++;
    };
    forEachGram(line, (gram) => {
      size++;
      take(gram);
      take(gram % 256);
    });
    // A long line holds many pairs by chance.
    return (shared / total) * (0.85 + (0.15 * shared) / Math.max(size, shared, 1));
  };
}
