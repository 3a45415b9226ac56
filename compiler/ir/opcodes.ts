/** The bits of an instruction's or a constant expression's `flags`, named as they are written. */
export const Flag = {
  inbounds: 1 << 0,
  /** Always set along with `inbounds`. */
  nusw: 1 << 1,
  nuw: 1 << 2,
  nsw: 1 << 3,
  exact: 1 << 4,
  disjoint: 1 << 5,
  nneg: 1 << 6,
  samesign: 1 << 7,
  reassoc: 1 << 8,
  nnan: 1 << 9,
  ninf: 1 << 10,
  nsz: 1 << 11,
  arcp: 1 << 12,
  contract: 1 << 13,
  afn: 1 << 14,
} as const;

export const fastMathFlags: number =
  Flag.reassoc | Flag.nnan | Flag.ninf | Flag.nsz | Flag.arcp | Flag.contract | Flag.afn;

export const inboundsFlags: number = Flag.inbounds | Flag.nusw;

const wrapFlags = Flag.nuw | Flag.nsw;

interface OpcodeFacts {
  readonly group: "binary" | "cast" | "terminator" | "other";
  /** The flags that it may carry. */
  readonly flags?: number;
  /** What a binary operator works on. */
  readonly domain?: "integer" | "float";
  readonly commutative?: true;
  readonly associative?: true;
  /** It starts a block that an exception unwinds to. */
  readonly pad?: true;
}

const integerBinary = { group: "binary", domain: "integer" } as const;
const floatBinary = { group: "binary", domain: "float", flags: fastMathFlags } as const;
const reorderable = { ...integerBinary, commutative: true, associative: true } as const;
const cast = { group: "cast" } as const;
const terminator = { group: "terminator" } as const;
const other = { group: "other" } as const;

/** Every instruction, in LLVM's order. */
const table = {
  ret: terminator,
  br: terminator,
  switch: terminator,
  indirectbr: terminator,
  invoke: terminator,
  resume: terminator,
  unreachable: terminator,
  cleanupret: terminator,
  catchret: terminator,
  catchswitch: { ...terminator, pad: true },
  callbr: terminator,
  fneg: { ...other, flags: fastMathFlags },
  add: { ...reorderable, flags: wrapFlags },
  fadd: { ...floatBinary, commutative: true },
  sub: { ...integerBinary, flags: wrapFlags },
  fsub: floatBinary,
  mul: { ...reorderable, flags: wrapFlags },
  fmul: { ...floatBinary, commutative: true },
  udiv: { ...integerBinary, flags: Flag.exact },
  sdiv: { ...integerBinary, flags: Flag.exact },
  fdiv: floatBinary,
  urem: integerBinary,
  srem: integerBinary,
  frem: floatBinary,
  shl: { ...integerBinary, flags: wrapFlags },
  lshr: { ...integerBinary, flags: Flag.exact },
  ashr: { ...integerBinary, flags: Flag.exact },
  and: reorderable,
  or: { ...reorderable, flags: Flag.disjoint },
  xor: reorderable,
  alloca: other,
  load: other,
  store: other,
  getelementptr: { ...other, flags: inboundsFlags | Flag.nuw },
  fence: other,
  cmpxchg: other,
  atomicrmw: other,
  trunc: { ...cast, flags: wrapFlags },
  zext: { ...cast, flags: Flag.nneg },
  sext: cast,
  fptoui: cast,
  fptosi: cast,
  uitofp: { ...cast, flags: Flag.nneg },
  sitofp: cast,
  fptrunc: { ...cast, flags: fastMathFlags },
  fpext: { ...cast, flags: fastMathFlags },
  ptrtoint: cast,
  ptrtoaddr: cast,
  inttoptr: cast,
  bitcast: cast,
  addrspacecast: cast,
  cleanuppad: { ...other, pad: true },
  catchpad: { ...other, pad: true },
  icmp: { ...other, flags: Flag.samesign },
  fcmp: { ...other, flags: fastMathFlags },
  phi: { ...other, flags: fastMathFlags },
  call: { ...other, flags: fastMathFlags },
  select: { ...other, flags: fastMathFlags },
  va_arg: other,
  extractelement: other,
  insertelement: other,
  shufflevector: other,
  extractvalue: other,
  insertvalue: other,
  landingpad: { ...other, pad: true },
  freeze: other,
} as const satisfies Record<string, OpcodeFacts>;

export type Opcode = keyof typeof table;

export const opcodes: Readonly<Record<Opcode, OpcodeFacts>> = table;

type OpcodeIn<Group> = {
  [Name in Opcode]: (typeof table)[Name]["group"] extends Group ? Name : never;
}[Opcode];

export type BinaryOpcode = OpcodeIn<"binary">;
export type CastOpcode = OpcodeIn<"cast">;

export function isBinaryOpcode(opcode: string): opcode is BinaryOpcode {
  return opcodes[opcode as Opcode]?.group === "binary";
}

export function isCastOpcode(opcode: string): opcode is CastOpcode {
  return opcodes[opcode as Opcode]?.group === "cast";
}

export const integerPredicates = [
  "eq",
  "ne",
  "ugt",
  "uge",
  "ult",
  "ule",
  "sgt",
  "sge",
  "slt",
  "sle",
] as const;

/** A predicate's index is the set of outcomes that satisfy it: 1 equal, 2 greater, 4 less, 8 unordered. */
export const floatPredicates = [
  "false",
  "oeq",
  "ogt",
  "oge",
  "olt",
  "ole",
  "one",
  "ord",
  "uno",
  "ueq",
  "ugt",
  "uge",
  "ult",
  "ule",
  "une",
  "true",
] as const;

export type IntegerPredicate = (typeof integerPredicates)[number];
export type FloatPredicate = (typeof floatPredicates)[number];

const integerInverses = {
  eq: "ne",
  ne: "eq",
  ugt: "ule",
  uge: "ult",
  ult: "uge",
  ule: "ugt",
  sgt: "sle",
  sge: "slt",
  slt: "sge",
  sle: "sgt",
} as const;

export function inverseIntegerPredicate(predicate: IntegerPredicate): IntegerPredicate {
  return integerInverses[predicate];
}

export function inverseFloatPredicate(predicate: FloatPredicate): FloatPredicate {
  return floatPredicates[15 - floatPredicates.indexOf(predicate)];
}

/** The predicate that gives the same result with the operands exchanged. */
export function swappedPredicate<Predicate extends IntegerPredicate | FloatPredicate>(
  predicate: Predicate,
): Predicate {
  const direction = predicate[1];
  if (direction !== "g" && direction !== "l") return predicate;
  return `${predicate[0]}${direction === "g" ? "l" : "g"}${predicate[2]}` as Predicate;
}

export const atomicOrderings = [
  "unordered",
  "monotonic",
  "acquire",
  "release",
  "acq_rel",
  "seq_cst",
] as const;

export type AtomicOrdering = (typeof atomicOrderings)[number];

export const atomicOperations = [
  "xchg",
  "add",
  "sub",
  "and",
  "nand",
  "or",
  "xor",
  "max",
  "min",
  "umax",
  "umin",
  "fadd",
  "fsub",
  "fmax",
  "fmin",
  "fmaximum",
  "fminimum",
  "uinc_wrap",
  "udec_wrap",
  "usub_cond",
  "usub_sat",
] as const;

export type AtomicOperation = (typeof atomicOperations)[number];
