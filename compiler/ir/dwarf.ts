// The keywords that stand for numbers in debug info.
import dwarfNames from "./dwarf-names.json" with { type: "json" };

export class Vocabulary {
  /** What messages call one of its words. */
  readonly description: string;
  readonly prefix: string;
  private readonly codes: Readonly<Record<string, number>>;
  private named: (readonly [string, number])[] | undefined;
  private names: Map<number, string> | undefined;

  constructor(description: string, prefix: string, codes: Readonly<Record<string, number>>) {
    this.description = description;
    this.prefix = prefix;
    this.codes = codes;
  }

  code(name: string): number | undefined {
    const word = name.slice(this.prefix.length);
    return name.startsWith(this.prefix) && Object.hasOwn(this.codes, word) ? this.codes[word] : undefined;
  }

  /** Each name with its code, in the table's order. */
  get entries(): readonly (readonly [string, number])[] {
    return (this.named ??= Object.entries(this.codes).map(([word, code]) => [this.prefix + word, code]));
  }

  /** Every name by its code, in the table's order. */
  get byCode(): ReadonlyMap<number, string> {
    return (this.names ??= new Map(this.entries.map(([name, code]) => [code, name])));
  }
}

function dwarf(description: string, prefix: keyof typeof dwarfNames): Vocabulary {
  return new Vocabulary(description, prefix, dwarfNames[prefix]);
}

export const tags = dwarf("DWARF tag", "DW_TAG_");
export const operations = dwarf("DWARF op", "DW_OP_");
export const languages = dwarf("DWARF language", "DW_LANG_");
export const languageNames = dwarf("DWARF source language name", "DW_LNAME_");
export const encodings = dwarf("DWARF type attribute encoding", "DW_ATE_");
export const virtualities = dwarf("DWARF virtuality code", "DW_VIRTUALITY_");
export const conventions = dwarf("DWARF calling convention", "DW_CC_");
/** The convention of kernels had another name in the days of typed pointers. */
export const kernelConvention = {
  older: "DW_CC_LLVM_OpenCLKernel",
  current: "DW_CC_LLVM_DeviceKernel",
} as const;
export const macroKinds = dwarf("DWARF macinfo type", "DW_MACINFO_");
export const enumKinds = dwarf("DWARF enum kind code", "DW_APPLE_ENUM_KIND_");
export const checksumKinds = new Vocabulary("checksum kind", "CSK_", { MD5: 1, SHA1: 2, SHA256: 3 });
export const emissionKinds = new Vocabulary("emission kind", "", {
  NoDebug: 0,
  FullDebug: 1,
  LineTablesOnly: 2,
  DebugDirectivesOnly: 3,
});
export const nameTableKinds = new Vocabulary("nameTable kind", "", { Default: 0, GNU: 1, None: 2, Apple: 3 });
export const fixedPointKinds = new Vocabulary("fixed-point kind", "", { Binary: 0, Decimal: 1, Rational: 2 });

/** Printing takes the first names that fit, so those of several bits come first. */
export const DebugFlag = {
  Zero: 0,
  Public: 3,
  Private: 1,
  Protected: 2,
  VirtualInheritance: 3 << 16,
  SingleInheritance: 1 << 16,
  MultipleInheritance: 2 << 16,
  IndirectVirtualBase: 36,
  FwdDecl: 1 << 2,
  AppleBlock: 1 << 3,
  ReservedBit4: 1 << 4,
  Virtual: 1 << 5,
  Artificial: 1 << 6,
  Explicit: 1 << 7,
  Prototyped: 1 << 8,
  ObjcClassComplete: 1 << 9,
  ObjectPointer: 1 << 10,
  Vector: 1 << 11,
  StaticMember: 1 << 12,
  LValueReference: 1 << 13,
  RValueReference: 1 << 14,
  ExportSymbols: 1 << 15,
  IntroducedVirtual: 1 << 18,
  BitField: 1 << 19,
  NoReturn: 1 << 20,
  TypePassByValue: 1 << 22,
  TypePassByReference: 1 << 23,
  EnumClass: 1 << 24,
  Thunk: 1 << 25,
  NonTrivial: 1 << 26,
  BigEndian: 1 << 27,
  LittleEndian: 1 << 28,
  AllCallsDescribed: 1 << 29,
  NameIsSimplified: 1 << 30,
} as const;

export const SubprogramFlag = {
  Zero: 0,
  Virtual: 1,
  PureVirtual: 2,
  LocalToUnit: 1 << 2,
  Definition: 1 << 3,
  Optimized: 1 << 4,
  Pure: 1 << 5,
  Elemental: 1 << 6,
  Recursive: 1 << 7,
  MainSubprogram: 1 << 8,
  Deleted: 1 << 9,
  ObjCDirect: 1 << 11,
} as const;

export const debugFlags = new Vocabulary("debug info flag", "DIFlag", DebugFlag);
export const subprogramFlags = new Vocabulary("subprogram debug info flag", "DISPFlag", SubprogramFlag);
