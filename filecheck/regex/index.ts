export { Matcher } from "./matcher.ts";
export { isFixed, mayHoldLineFeed, parseRegex, type Piece, type Regex } from "./pieces.ts";
export type { Match } from "./subject.ts";
export { RegexSyntaxError } from "./tree.ts";
