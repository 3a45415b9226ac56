// data-layouts.tsv, which scripts/generate-data-layouts.ts writes, has a triple and its layout in each row.
import { TableFile } from "../ir/table-file.ts";
import { isDarwin, type Triple } from "./triple.ts";

export type LayoutTable = Map<string, string>;

let shippedTable: LayoutTable | undefined;

function readTable(): LayoutTable {
  const rows = new TableFile("targets/data-layouts").lines();
  return new Map(rows.map((row) => row.split("\t") as [string, string]));
}

/** The rows that could describe a triple, the most specific first. */
function layoutKeys(triple: Triple): string[] {
  const { architecture, environment, objectFormat } = triple;
  const system = isDarwin(triple) && triple.system !== "watchos" ? "darwin" : triple.system;
  const variants = [
    `${system}-${objectFormat}`,
    `${system}-${environment}`,
    objectFormat,
    system,
    environment,
  ];
  const known = variants.filter((variant) => !variant.includes("unknown"));
  return [...known.map((variant) => `${architecture}-${variant}`), architecture];
}

/** The layout that LLVM gives a module of this triple that states none. */
export function defaultDataLayout(
  triple: Triple,
  table: LayoutTable = (shippedTable ??= readTable()),
): string | undefined {
  return layoutKeys(triple)
    .map((key) => table.get(key))
    .find((layout) => layout !== undefined);
}
