// The names and numbers in LLVM's output that change for no reason, and so become variables.

/** The patterns are regular expressions, valid in FileCheck too where they reach a check. */
export interface ValueKind {
  /** Starts the variable's name when the value is a number. */
  readonly stem: string;
  /** Values with one sigil and one name are the same, whatever their kinds. Only `%` is local to a function. */
  readonly sigil: string;
  readonly before: string;
  readonly name: string;
  readonly after?: string;
  /** Counts up from 1 in place of the value's own number. */
  readonly isCounted?: boolean;
  /** Captured as a numeric variable. */
  readonly isNumeric?: boolean;
}

/** A kind that has a line of its own in a module, where `definition` follows ` = `. */
export interface GlobalKind extends ValueKind {
  readonly definition: string;
  readonly place: "before functions" | "after functions";
}

export interface Value {
  readonly kind: ValueKind;
  readonly name: string;
  /** The text around the name that belongs to the value, such as `label %`. */
  readonly before: string;
  readonly after: string;
}

/** A line cut at its values. It has one more text than values. */
export interface CutLine {
  readonly texts: readonly string[];
  readonly values: readonly Value[];
}

export class Vocabulary {
  private readonly kinds: readonly ValueKind[];
  private readonly pattern: RegExp;

  /** A value counts only between `lead` and `tail`. Of two kinds that start at one place, the first wins. */
  constructor(kinds: readonly ValueKind[], lead: string, tail: string) {
    this.kinds = kinds;
    const choices = kinds.map(({ before, name, after = "" }) => `(${before})(${name})${after}`);
    this.pattern = new RegExp(`(${lead})(?:${choices.join("|")})(${tail})`);
  }

  /** The search starts afresh after each value and its tail, so `^` matches there as well. */
  cut(line: string): CutLine {
    const texts: string[] = [];
    const values: Value[] = [];
    let pending = "";
    for (let match; (match = this.pattern.exec(line)); line = line.slice(match.index + match[0].length)) {
      let group = 2;
      while (match[group] === undefined) group += 2;
      const kind = this.kinds[group / 2 - 1];
      texts.push(pending + line.slice(0, match.index) + match[1]);
      values.push({ kind, before: match[group], name: match[group + 1], after: kind.after ?? "" });
      pending = match[match.length - 1];
    }
    texts.push(pending + line);
    return { texts, values };
  }
}

const localName = "[\\w$.-]+";
const metadata = (stem: string, before: string): ValueKind => ({ stem, sigil: "!", before, name: "![0-9]+" });

export const attributeGroups: GlobalKind = {
  stem: "ATTR",
  sigil: "#",
  before: "attributes #",
  name: "[0-9]+",
  definition: "\\{[^}]*\\}",
  place: "after functions",
};
const numberedGlobals: GlobalKind = {
  stem: "GLOB",
  sigil: "@",
  before: "@",
  name: "[0-9]+",
  definition: ".+",
  place: "before functions",
};
export const namedGlobals: GlobalKind = {
  ...numberedGlobals,
  stem: "GLOBNAMED",
  name: String.raw`[a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*`,
};
const metadataNodes: GlobalKind = {
  ...metadata("META", ""),
  definition: "(?:distinct )?!.*",
  place: "after functions",
};

export const globalKinds: readonly GlobalKind[] = [
  attributeGroups,
  numberedGlobals,
  namedGlobals,
  metadataNodes,
];

const atStart = (kind: ValueKind): ValueKind => ({ ...kind, before: `^${kind.before}` });

const blockLabels: readonly ValueKind[] = [
  { stem: "BB", sigil: "%", before: "label %", name: localName },
  { stem: "BB", sigil: "%", before: "^", name: localName, after: ":" },
];

const operands: readonly ValueKind[] = [
  { stem: "TMP", sigil: "%", before: "%", name: localName },
  { ...attributeGroups, before: "#" },
  atStart(attributeGroups),
  numberedGlobals,
  atStart(namedGlobals),
  metadata("DBG", "!dbg "),
  metadata("DIASSIGNID", "!DIAssignID "),
  metadata("PROF", "!prof "),
  metadata("TBAA", "!tbaa "),
  metadata("TBAA_STRUCT", "!tbaa.struct "),
  metadata("RNG", "!range "),
  metadata("LOOP", "!llvm.loop "),
  atStart(metadataNodes),
  metadata("ACC_GRP", "!llvm.access.group "),
  metadata("META", "![a-z.]+ "),
  metadata("META", "[, (]"),
];

const irTail = "[,\\s()}]|$";
const withoutLabels = new Vocabulary(operands, "", irTail);
const withLabels = new Vocabulary([...blockLabels, ...operands], "", irTail);

export function functionVocabulary(version: number): Vocabulary {
  return version >= 5 ? withLabels : withoutLabels;
}

/** For the lines outside functions, where a named global stays as it is. */
export const moduleVocabulary: Vocabulary = new Vocabulary(
  [attributeGroups, numberedGlobals, metadataNodes],
  "",
  irTail,
);

export const assemblyVocabulary: Vocabulary = new Vocabulary(
  [
    {
      stem: "MCINST",
      sigil: "instruction",
      before: "<MCInst #",
      name: "\\d+",
      isCounted: true,
      isNumeric: true,
    },
    {
      stem: "MCREG",
      sigil: "register",
      before: "<MCOperand Reg:",
      name: "\\d+",
      isCounted: true,
      isNumeric: true,
    },
  ],
  "(?:#|//)\\s*",
  "[>\\s]|$",
);

export const analysisVocabulary: Vocabulary = new Vocabulary(
  [{ stem: "GRP", sigil: "address", before: "", name: "0x[0-9a-f]+", isCounted: true }],
  "",
  "\\)?:",
);
