// LLVM's intrinsics, from two tables that scripts/generate-intrinsics.ts writes.
// intrinsics.tsv, sorted: the name without "llvm.", result types, parameter types, a row of the other table.
// intrinsics-attributes.tsv: the attributes of the function, of its result and of each parameter.
import { readFileSync } from "node:fs";
import { packagePath } from "../../support/package-path.ts";

export interface Intrinsic {
  /** The name without overload suffixes, such as `llvm.memcpy`. */
  readonly name: string;
  readonly overloaded: boolean;
  /** Type patterns, which intrinsics-signature.ts interprets. Several results make a struct. */
  readonly results: readonly string[];
  readonly parameters: readonly string[];
  readonly variadic: boolean;
  /** Attributes are IR text, except that `range(0, 8)` leaves out its type, which is that of the value. */
  readonly functionAttributes: string;
  readonly returnAttributes: string;
  /** May be shorter than `parameters`. */
  readonly parameterAttributes: readonly string[];
}

const prefix = "llvm.";
const intrinsics = new Map<string, Intrinsic>();
let table: string | undefined;
let attributeRows: string[] | undefined;

function readTable(name: string): string {
  return readFileSync(packagePath(`compiler/ir/${name}.tsv`), "latin1");
}

/** Searches the table's text as it is: splitting its 16,000 rows would cost more than most runs do. */
function findRow(name: string): string | undefined {
  table ??= readTable("intrinsics");
  const key = `${name.slice(prefix.length)}\t`;
  for (let low = 0, high = table.length; low < high;) {
    const start = table.lastIndexOf("\n", ((low + high) >> 1) - 1) + 1;
    const row = table.slice(start, table.indexOf("\n", start));
    if (row.startsWith(key)) return row;
    if (row < key) low = start + row.length + 1;
    else high = start;
  }
  return undefined;
}

function parseRow(row: string): Intrinsic {
  attributeRows ??= readTable("intrinsics-attributes").split("\n");
  const [name, results, parameters, attributeRow] = row.split("\t");
  const [functionAttributes, returnAttributes = "", ...parameterAttributes] =
    attributeRows[Number(attributeRow)].split("\t");
  const patterns = (column: string): string[] =>
    column.split(" ").filter((pattern) => pattern && pattern !== "...");
  return {
    name: prefix + name,
    overloaded: `${results} ${parameters}`.includes("any"),
    results: patterns(results),
    parameters: patterns(parameters),
    variadic: parameters.endsWith("..."),
    functionAttributes,
    returnAttributes,
    parameterAttributes,
  };
}

function intrinsicNamed(name: string): Intrinsic | undefined {
  if (!intrinsics.has(name)) {
    const row = findRow(name);
    if (row !== undefined) intrinsics.set(name, parseRow(row));
  }
  return intrinsics.get(name);
}

/** The intrinsic that a function's name stands for, with or without its overload suffixes. */
export function lookupIntrinsic(functionName: string): Intrinsic | undefined {
  if (!functionName.startsWith(prefix)) return undefined;
  for (let end = functionName.length; end > prefix.length; end = functionName.lastIndexOf(".", end - 1)) {
    const intrinsic = intrinsicNamed(functionName.slice(0, end));
    if (intrinsic) return intrinsic.overloaded || end === functionName.length ? intrinsic : undefined;
  }
  return undefined;
}
