// Tells a sentence that begins with a prefix from a pattern that follows one.
import type { ByteString } from "../../support/bytes.ts";

const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

const connectives = words(`
  the that this these those an is are was were be been has have had does doesn't do don't can can't cannot could
  should shouldn't would will won't must may we it its it's they there no if whether when which what how because
  since but only also with without from into of for to in on by as still just needs uses
`);

/** Words that go on from a name in a sentence, and do not start a line of output. */
const continuations = words(`
  that the this these is are was were has have had does doesn't do can can't cannot could should would will must
  may we it whether which because but also only line lines directive directives pattern patterns statement
  statements prefix prefixes above below here instead and or if for in to with of on as so all no always never =
`);

const diagnostic = /\b(?:error|warning|note|remark):/;
const codeCharacter = /[%@$=<>{}[\]_#!\d]|\w[.(]\w/;

function plain(word: ByteString): string {
  return word.toLowerCase().replace(/^[("']+|[.,:;)"']+$/g, "");
}

export function hasBlock(text: ByteString): boolean {
  return text.includes("{{") || text.includes("[[");
}

export function looksLikeCode(text: ByteString): boolean {
  return codeCharacter.test(text) || diagnostic.test(text);
}

/** Whether the text is more words of a label, as after "BE" in "BE layout: 1, 2". */
export function continuesLabel(text: ByteString): boolean {
  return /^ [a-z ]+: /.test(text) && !diagnostic.test(text);
}

export function isProse(text: ByteString): boolean {
  if (hasBlock(text) || diagnostic.test(text)) return false;
  const all = text.trim().split(/\s+/);
  const linking = all.filter((word) => connectives.has(plain(word))).length;
  const code = all.filter((word) => codeCharacter.test(word)).length;
  return linking > 0 && linking >= Math.min(code, 3) && linking * 2 > code;
}

/** Whether the text reads as the rest of a sentence, as after "CHECK-NEXT" in "CHECK-NEXT lines must follow". */
export function continuesSentence(text: ByteString): boolean {
  const [first, ...rest] = text.trim().split(/\s+/);
  if (!continuations.has(first.replace(/^\(|[.,:]$/g, "")) || hasBlock(text)) return false;
  return isProse(text) || !looksLikeCode(rest.join(" "));
}
