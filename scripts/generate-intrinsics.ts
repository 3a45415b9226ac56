// Writes compiler/ir/intrinsics.tsv and intrinsics-attributes.tsv from what LLVM's TableGen reports.
// The columns are described in compiler/ir/intrinsics.ts and intrinsics-signature.ts.
import { writeFileSync } from "node:fs";
import { execaSync } from "execa";
import { llvmTool } from "../bench/setup.ts";
import { packagePath } from "../support/package-path.ts";

interface Reference {
  readonly def: string;
}

/** The fields that we read, over all classes of record. */
interface TableGenRecord {
  readonly "!name": string;
  readonly "!superclasses": string[];
  readonly LLVMName: string;
  readonly RetTypes: Reference[];
  readonly ParamTypes: Reference[];
  readonly IntrProperties: Reference[];
  readonly VT: Reference;
  readonly ElementType: Reference;
  readonly Sig: number[];
  readonly Number: number;
  readonly isAny: number;
  readonly isVector: number;
  readonly isScalable: number;
  readonly nElem: number;
  readonly ArgNo: number;
  readonly Align: number;
  readonly Bytes: number;
  readonly Lower: number;
  readonly Upper: number;
}

function tableGen(action: string): string {
  const include = execaSync(llvmTool("llvm-config"), ["--includedir"]).stdout;
  const args = [action, "-I", include, `${include}/llvm/IR/Intrinsics.td`];
  return execaSync(llvmTool("llvm-tblgen"), args, { maxBuffer: 1 << 30 }).stdout;
}

const records = JSON.parse(tableGen("--dump-json")) as Record<string, TableGenRecord>;
const resolve = (references: Reference[]): TableGenRecord[] => references.map(({ def }) => records[def]);
const isA = (record: TableGenRecord, base: string): boolean => record["!superclasses"].includes(base);

const scalarPatterns: Record<string, string> = {
  Any: "any",
  iAny: "anyint",
  fAny: "anyfloat",
  vAny: "anyvector",
  pAny: "anyptr",
  f16: "half",
  bf16: "bfloat",
  f32: "float",
  f64: "double",
  f80: "x86_fp80",
  f128: "fp128",
  ppcf128: "ppc_fp128",
  x86mmx: "vector:1:i64",
  x86amx: "x86_amx",
  MetadataVT: "metadata",
  OtherVT: "empty",
  isVoid: "...",
  externref: "ptr:10",
  funcref: "ptr:20",
  exnref: "ptr:0",
  aarch64svcount: "svcount",
};

const derivedPatterns: Record<string, string> = {
  LLVMExtendedType: "extended",
  LLVMTruncatedType: "truncated",
  LLVMVectorOfAnyPointersToElt: "anypointers",
  LLVMVectorElementType: "element",
  LLVMSubdivide2VectorType: "halves",
  LLVMSubdivide4VectorType: "quarters",
  LLVMVectorOfBitcastsToInt: "integers",
};

function fixedPattern(type: TableGenRecord): string {
  if (isA(type, "LLVMQualPointerType")) return `ptr:${type.Sig[1] ?? 0}`;
  const scalar = ({ def }: Reference): string => scalarPatterns[def] ?? def;
  const { isVector, isScalable, nElem, ElementType } = records[type.VT.def];
  return isVector ? `${isScalable ? "scalable" : "vector"}:${nElem}:${scalar(ElementType)}` : scalar(type.VT);
}

const typesByEncoding = new Map(
  Object.values(records)
    .filter((record) => record["!name"] && isA(record, "LLVMType"))
    .map((type) => [type.Sig.join(), type]),
);

/** `slots` gives, for each of the intrinsic's "any" types, its place among the overloads. */
function typePattern(type: TableGenRecord, slots: number[]): string {
  if (!isA(type, "LLVMMatchType")) return fixedPattern(type);
  const slot = slots[type.Number];
  const element = isA(type, "LLVMScalarOrSameVectorWidth") && typesByEncoding.get(type.Sig.slice(2).join());
  if (element) return `lanes:${slot}:${typePattern(element, slots)}`;
  if (isA(type, "LLVMOneNthElementsVectorType")) return `fraction:${slot}:${type.Sig[2]}`;
  return `${Object.entries(derivedPatterns).find(([base]) => isA(type, base))?.[1] ?? "same"}:${slot}`;
}

function signatureColumns(intrinsic: TableGenRecord): string[] {
  const groups = [resolve(intrinsic.RetTypes), resolve(intrinsic.ParamTypes)];
  const overloads = groups.flat().filter((type) => type.isAny || isA(type, "LLVMMatchTypeNextArg"));
  const slots = overloads.flatMap((type, slot) => (type.isAny ? [slot] : []));
  return groups.map((types) => types.map((type) => typePattern(type, slots)).join(" "));
}

function valueAttribute(property: TableGenRecord): string | undefined {
  if (isA(property, "NoCapture")) return "captures(none)";
  if (isA(property, "Align")) return `align ${property.Align}`;
  if (isA(property, "Dereferenceable")) return `dereferenceable(${property.Bytes})`;
  if (isA(property, "Range")) return `range(${property.Lower}, ${property.Upper})`;
  const plain = ["NoAlias", "NoUndef", "NonNull", "Returned", "ImmArg", "ReadOnly", "WriteOnly", "ReadNone"];
  return plain.find((base) => isA(property, base))?.toLowerCase();
}

/** The attributes of the result, then of each parameter. */
function valueAttributeColumns(intrinsic: TableGenRecord): string[] {
  const columns: Set<string>[] = [];
  for (const property of resolve(intrinsic.IntrProperties)) {
    const attribute = valueAttribute(property);
    if (attribute) (columns[property.ArgNo] ??= new Set()).add(attribute);
  }
  return Array.from(columns, (attributes) => [...(attributes ?? [])].sort().join(" "));
}

function memoryAttribute(description: string): string {
  const accesses: Record<string, string> = {
    NoModRef: "none",
    Ref: "read",
    Mod: "write",
    ModRef: "readwrite",
  };
  const effects = description.split(", ").map((effect) => effect.split(": "));
  const other = effects.find(([location]) => location === "Other")?.[1] ?? "";
  const exceptions = effects
    .filter(([, access]) => access !== other)
    .map(
      ([location, access]) =>
        `${location.replace("TargetMem", "target_mem").toLowerCase()}: ${accesses[access]}`,
    );
  return `memory(${[accesses[other], ...exceptions].join(", ")})`;
}

/** Read from the generated tables, where defaults and memory effects have already been worked out. */
function functionAttributesByName(): Map<string, string> {
  const tables = tableGen("--gen-intrinsic-impl");
  const sets = new Map<string, string>();
  for (const [, number, body] of tables.matchAll(
    /case (\d+): \/\/ llvm\.\S+\n\s*return AttributeSet(.*?)\}\);/gs,
  )) {
    const words = [...body.matchAll(/get\(C, Attribute::(\w+)\)/g)]
      .map(([, word]) => word.toLowerCase())
      .sort();
    const memory = /\/\/ (ArgMem: .*)/.exec(body);
    sets.set(number, [...words, ...(memory ? [memoryAttribute(memory[1])] : [])].join(" "));
  }
  const rows = tables.matchAll(/(\d+) << \d+ \| \d+, \/\/ (llvm\.\S+)/g);
  return new Map([...rows].map(([, number, name]) => [name, sets.get(number) ?? ""]));
}

const functionAttributes = functionAttributesByName();
const attributeRows: string[] = [];
const rows = Object.values(records)
  .filter((record) => record["!name"] && isA(record, "Intrinsic"))
  .map((intrinsic) => {
    const name = intrinsic.LLVMName || `llvm.${intrinsic["!name"].slice("int_".length).replaceAll("_", ".")}`;
    const attributes = [functionAttributes.get(name), ...valueAttributeColumns(intrinsic)].join("\t");
    if (!attributeRows.includes(attributes)) attributeRows.push(attributes);
    return [
      name.slice("llvm.".length),
      ...signatureColumns(intrinsic),
      attributeRows.indexOf(attributes),
    ].join("\t");
  });

writeFileSync(packagePath("compiler/ir/intrinsics.tsv"), `${rows.sort().join("\n")}\n`);
writeFileSync(packagePath("compiler/ir/intrinsics-attributes.tsv"), `${attributeRows.join("\n")}\n`);
