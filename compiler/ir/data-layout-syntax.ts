// Reads a data layout string, with LLVM's messages for a bad one.

export class DataLayoutError extends Error {}

/** In bytes. */
export interface Alignments {
  readonly abi: number;
  readonly preferred: number;
}

interface PointerLayout extends Alignments {
  readonly bits: number;
  readonly indexBits: number;
  readonly nonIntegral: boolean;
}

export interface LayoutRules {
  bigEndian: boolean;
  allocaAddressSpace: number;
  programAddressSpace: number;
  globalsAddressSpace: number;
  stackAlignment: number | undefined;
  /** `i`: a function's address has this alignment. `n`: it has the function's own alignment too. */
  functionPointerAlignment: { readonly kind: "i" | "n"; readonly bytes: number } | undefined;
  legalIntegerWidths: number[];
  aggregates: Alignments;
  /** By width in bits. */
  readonly integers: Map<number, Alignments>;
  readonly floats: Map<number, Alignments>;
  readonly vectors: Map<number, Alignments>;
  /** By address space. */
  readonly pointers: Map<number, PointerLayout>;
}

function naturallyAligned(...widths: number[]): Map<number, Alignments> {
  return new Map(widths.map((width) => [width, { abi: width / 8, preferred: width / 8 }]));
}

function defaultRules(): LayoutRules {
  return {
    bigEndian: false,
    allocaAddressSpace: 0,
    programAddressSpace: 0,
    globalsAddressSpace: 0,
    stackAlignment: undefined,
    functionPointerAlignment: undefined,
    legalIntegerWidths: [],
    aggregates: { abi: 1, preferred: 8 },
    integers: naturallyAligned(8, 16, 32).set(64, { abi: 4, preferred: 8 }),
    floats: naturallyAligned(16, 32, 64, 128),
    vectors: naturallyAligned(64, 128),
    pointers: new Map([[0, { bits: 64, indexBits: 64, abi: 8, preferred: 8, nonIntegral: false }]]),
  };
}

function fail(message: string): never {
  throw new DataLayoutError(message);
}

function malformed(form: string): never {
  fail(`malformed specification, must be of the form "${form}"`);
}

function fits(text: string, bits: number): boolean {
  return /^\d+$/.test(text) && Number(text) < 2 ** bits;
}

function addressSpace(text: string): number {
  if (text === "") fail("address space component cannot be empty");
  return fits(text, 24) ? Number(text) : fail("address space must be a 24-bit integer");
}

function size(text: string, name = "size"): number {
  if (text === "") fail(`${name} component cannot be empty`);
  return (fits(text, 24) && Number(text)) || fail(`${name} must be a non-zero 24-bit integer`);
}

function alignment(text: string, name: string, zeroAllowed = false): number {
  if (text === "") fail(`${name} alignment component cannot be empty`);
  if (!fits(text, 16)) fail(`${name} alignment must be a 16-bit integer`);
  const bytes = Number(text) / 8;
  if (bytes === 0) return zeroAllowed ? 1 : fail(`${name} alignment must be non-zero`);
  const valid = Number.isInteger(bytes) && (bytes & (bytes - 1)) === 0;
  return valid ? bytes : fail(`${name} alignment must be a power of two times the byte width`);
}

function alignments(abi: number, preferredText: string | undefined): Alignments {
  const preferred = preferredText === undefined ? abi : alignment(preferredText, "preferred");
  return preferred < abi
    ? fail("preferred alignment cannot be less than the ABI alignment")
    : { abi, preferred };
}

function readPrimitive(table: Map<number, Alignments>, letter: string, fields: string[]): void {
  if (fields.length < 2 || fields.length > 3) malformed(`${letter}<size>:<abi>[:<pref>]`);
  const width = size(fields[0]);
  const abi = alignment(fields[1], "ABI");
  if (letter === "i" && width === 8 && abi !== 1) fail("i8 must be 8-bit aligned");
  table.set(width, alignments(abi, fields.at(2)));
}

function readAggregate(fields: string[]): Alignments {
  if (fields.length < 2 || fields.length > 3) malformed("a:<abi>[:<pref>]");
  if (!/^0*$/.test(fields[0])) fail("size must be zero");
  return alignments(alignment(fields[1], "ABI", true), fields.at(2));
}

function readPointer(rules: LayoutRules, fields: string[]): void {
  if (fields.length < 3 || fields.length > 5) malformed("p[<n>]:<size>:<abi>[:<pref>[:<idx>]]");
  const [, flags, number] = /^([a-z]*)(.*?)(?:\(\w+\))?$/is.exec(fields[0]) ?? [];
  const badFlag = /[^eu]/.exec(flags);
  if (badFlag) fail(`'${badFlag[0]}' is not a valid pointer specification flag`);
  const space = number === "" ? 0 : addressSpace(number);
  if (space === 0 && flags) fail("address space 0 cannot be unstable or have external state");
  const bits = size(fields[1], "pointer size");
  const aligned = alignments(alignment(fields[2], "ABI"), fields.at(3));
  const indexBits = fields.length > 4 ? size(fields[4], "index size") : bits;
  if (indexBits > bits) fail("index size cannot be larger than the pointer size");
  rules.pointers.set(space, { ...aligned, bits, indexBits, nonIntegral: flags !== "" });
}

function readFunctionPointer(text: string): LayoutRules["functionPointerAlignment"] {
  const kind = text.at(0) ?? malformed("F<type><abi>");
  if (kind !== "i" && kind !== "n") fail(`unknown function pointer alignment type '${kind}'`);
  return { kind, bytes: alignment(text.slice(1), "ABI") };
}

function readSpecification(rules: LayoutRules, specification: string): void {
  const letter = specification.at(0) ?? fail("empty specification is not allowed");
  const rest = specification.slice(1);
  const fields = rest.split(":");
  const space = (): number => addressSpace(rest || malformed(`${letter}<address space>`));
  switch (letter) {
    case "i":
      return readPrimitive(rules.integers, letter, fields);
    case "f":
      return readPrimitive(rules.floats, letter, fields);
    case "v":
      return readPrimitive(rules.vectors, letter, fields);
    case "p":
      return readPointer(rules, fields);
    case "a":
      rules.aggregates = readAggregate(fields);
      break;
    case "e":
    case "E":
      if (rest) fail("malformed specification, must be just 'e' or 'E'");
      rules.bigEndian = letter === "E";
      break;
    case "n":
      rules.legalIntegerWidths.push(...fields.map((field) => size(field)));
      break;
    case "S":
      rules.stackAlignment = alignment(rest || malformed("S<size>"), "stack natural");
      break;
    case "F":
      rules.functionPointerAlignment = readFunctionPointer(rest);
      break;
    case "P":
      rules.programAddressSpace = space();
      break;
    case "A":
      rules.allocaAddressSpace = space();
      break;
    case "G":
      rules.globalsAddressSpace = space();
      break;
    case "m":
      if (!/^:./s.test(rest)) malformed("m:<mangling>");
      if (!/^:[elomxwa]$/.test(rest)) fail("unknown mangling mode");
      break;
    // An obsolete specification, which LLVM still accepts.
    case "s":
      break;
    default:
      fail(`unknown specifier '${letter}'`);
  }
}

function nonIntegralSpaces(specification: string): number[] {
  if (!specification.startsWith("ni:")) malformed("ni:<address space>[:<address space>]...");
  const fields = specification.split(":").slice(1);
  return fields.map((field) => addressSpace(field) || fail("address space 0 cannot be non-integral"));
}

/** An address space that the layout does not mention has the pointers of space 0. */
export function pointerLayout(rules: LayoutRules, space: number): PointerLayout {
  return rules.pointers.get(space) ?? pointerLayout(rules, 0);
}

export function parseLayoutRules(text: string): LayoutRules {
  const rules = defaultRules();
  const nonIntegral: number[] = [];
  for (const specification of text === "" ? [] : text.split("-")) {
    if (specification.startsWith("ni")) nonIntegral.push(...nonIntegralSpaces(specification));
    else readSpecification(rules, specification);
  }
  for (const space of nonIntegral)
    rules.pointers.set(space, { ...pointerLayout(rules, space), nonIntegral: true });
  return rules;
}
