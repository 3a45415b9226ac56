// The tables of facts that scripts/generate-amdgpu-tables.ts writes. The modules that read them describe their columns.
import { TableFile, words } from "../../../ir/table-file.ts";

const table = (name: string): TableFile => new TableFile(`targets/amdgpu/tables/${name}`);

export const tables = {
  names: table("names"),
  opcodes: table("opcodes"),
  opcodeShapes: table("opcode-shapes"),
  processors: table("processors"),
  registers: table("registers"),
  registerClasses: table("register-classes"),
};

/** The list that is a row's only column. It is empty if there is no such row. */
export function listIn(file: TableFile, key: string): string[] {
  return words(file.rowsOf(key).at(0)?.[0] ?? "");
}
