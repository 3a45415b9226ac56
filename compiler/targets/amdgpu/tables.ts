// The tables of facts that scripts/generate-amdgpu-tables.ts writes.
import { readFileSync } from "node:fs";
import { packagePath } from "../../../support/package-path.ts";

const texts = new Map<string, string>();

function tableText(table: string): string {
  let text = texts.get(table);
  if (text === undefined) {
    text = `\n${readFileSync(packagePath(`compiler/targets/amdgpu/tables/${table}.tsv`), "latin1")}`;
    texts.set(table, text);
  }
  return text;
}

export function tableLines(table: string): string[] {
  return tableText(table).slice(1, -1).split("\n");
}

/** The columns after the key. Searching the text costs less than indexing it, for the few rows that a run needs. */
export function findRow(table: string, key: string): string[] | undefined {
  const text = tableText(table);
  const start = text.indexOf(`\n${key}\t`);
  return start < 0
    ? undefined
    : text.slice(start + key.length + 2, text.indexOf("\n", start + 1)).split("\t");
}

export function words(column: string): string[] {
  return column === "" ? [] : column.split(" ");
}
