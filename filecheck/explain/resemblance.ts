import type { ByteString } from "../../support/bytes.ts";
import { distanceWithin } from "../../support/edit-distance.ts";
import { fixedTexts } from "../syntax/pattern.ts";
import { valuesOf, type Bindings } from "./bindings.ts";
import { directivesOf, type Expectation } from "./expectations.ts";

/** The stretches of text, other than blanks, that a match must hold. */
export function requiredTexts(expectation: Expectation, bindings: Bindings): ByteString[] {
  return directivesOf(expectation)
    .flatMap(({ pattern }) => fixedTexts(pattern.pieces, valuesOf(pattern, bindings)))
    .filter((text) => text.trim() !== "");
}

/** Only so much of a text is compared. */
const longestText = 400;
const weights = { edits: 0.94, opening: 0.04, brevity: 0.02 };

function squeezed(text: ByteString): ByteString {
  return text.slice(0, longestText).toLowerCase().replace(/[ \t]/g, "");
}

function pairsIn(text: ByteString): number[] {
  return Array.from(
    { length: Math.max(0, text.length - 1) },
    (_, at) => text.charCodeAt(at) * 256 + text.charCodeAt(at + 1),
  );
}

/** Rates from 0 to 1 how much lines look like an expected one, whatever the case and the blanks. */
export class Resemblance {
  private readonly texts: readonly ByteString[];
  private readonly pairs: ReadonlySet<number>;

  constructor(texts: readonly ByteString[]) {
    this.texts = texts.map(squeezed);
    this.pairs = new Set(this.texts.flatMap(pairsIn));
  }

  /** Quick, for sifting many lines. */
  roughly(line: ByteString): number {
    const shared = new Set(pairsIn(squeezed(line)).filter((pair) => this.pairs.has(pair)));
    return shared.size / Math.max(this.pairs.size, 1);
  }

  closely(line: ByteString): number {
    const plain = squeezed(line);
    const length = this.texts.join("").length;
    if (length === 0) return 0;
    const edits = this.texts.reduce((sum, text) => sum + distanceWithin(text, plain), 0);
    // Among equals, a line that starts as the pattern does is the likeliest, and then a short one.
    const opening = plain.startsWith(this.texts[0].slice(0, 2)) ? weights.opening : 0;
    const fit = weights.edits + opening + weights.brevity * Math.min(1, length / plain.length);
    return (1 - edits / length) * fit;
  }
}
