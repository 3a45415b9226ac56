export { Matcher } from "./matcher.ts";
export { parseRegex, type Piece, type Regex } from "./pieces.ts";
export type { Match } from "./subject.ts";
export { RegexSyntaxError } from "./tree.ts";
