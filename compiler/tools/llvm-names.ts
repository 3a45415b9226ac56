import { TableFile } from "../ir/table-file.ts";

const names = new TableFile("tools/llvm-names");

/** Whether LLVM has a pass or an option of this name. The table is from scripts/generate-llvm-names.ts. */
export function llvmHas(kind: "pass" | "option", name: string): boolean {
  return names.rowsOf(kind).some(([known]) => known === name);
}
