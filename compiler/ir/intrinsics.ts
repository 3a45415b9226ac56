// LLVM's intrinsics, from two tables that scripts/generate-intrinsics.ts writes.
// intrinsics.tsv, sorted: the name without "llvm.", result types, parameter types, a row of the other table.
// intrinsics-attributes.tsv: the attributes of the function, of its result and of each parameter.
import { TableFile } from "./table-file.ts";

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
const table = new TableFile("ir/intrinsics");
const attributeTable = new TableFile("ir/intrinsics-attributes");
/** Every name that has been looked up, with or without success. */
const intrinsics = new Map<string, Intrinsic | undefined>();
let attributeRows: string[] | undefined;

function parseRow(name: string, [results, parameters, attributeRow]: readonly string[]): Intrinsic {
  attributeRows ??= attributeTable.lines();
  const [functionAttributes, returnAttributes = "", ...parameterAttributes] =
    attributeRows[Number(attributeRow)].split("\t");
  const patterns = (column: string): string[] =>
    column.split(" ").filter((pattern) => pattern && pattern !== "...");
  return {
    name,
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
    const row = table.rowsOf(name.slice(prefix.length)).at(0);
    intrinsics.set(name, row && parseRow(name, row));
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
