// Of a module's debug info, PTX keeps the source lines: `.loc` before instructions, and `.file` at the end.
import { posix } from "node:path";
import type { Compilation } from "../../../codegen/backend.ts";
import { field, nodeField, numberField } from "../../../ir/debug-info.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { MetadataNode } from "../../../ir/metadata.ts";
import type { Listing } from "./listing.ts";

/** Values of a compile unit's `emissionKind`. */
const EmissionKind = { none: 0, full: 1 } as const;

function emissionKindOf(fn: IrFunction): number {
  const subprogram = fn.getMetadata("dbg");
  const unit = subprogram && nodeField(subprogram, "unit");
  return unit ? numberField(unit, "emissionKind") : EmissionKind.none;
}

function textField(node: MetadataNode, name: string): string {
  const text = field(node, name);
  return typeof text === "string" ? text : "";
}

/** ptxas takes only printable ASCII, and the rest as octal escapes. */
function stringLiteral(bytes: string): string {
  const escape = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${bytes.replace(/["\\]|[^ -~]/g, escape)}"`;
}

export function warnOfDroppedVariables({ module, report }: Compilation): void {
  if (module.definitions.some((fn) => emissionKindOf(fn) === EmissionKind.full))
    report("warning: the PTX keeps the debug info's source lines, but not its variables and types\n");
}

export class SourceLines {
  private readonly listing: Listing;
  private readonly fileNumbers = new Map<string, number>();
  private isWanted = false;
  private last = "";

  constructor(listing: Listing) {
    this.listing = listing;
  }

  enter(fn: IrFunction): void {
    this.isWanted = emissionKindOf(fn) !== EmissionKind.none;
    this.last = "";
    const subprogram = fn.getMetadata("dbg");
    if (subprogram) this.write(subprogram, numberField(subprogram, "line"), 0);
  }

  /** What follows comes from this `DILocation`. */
  moveTo(location: MetadataNode | undefined): void {
    const scope = location && nodeField(location, "scope");
    if (scope) this.write(scope, numberField(location, "line"), numberField(location, "column"));
  }

  private write(scope: MetadataNode, line: number, column: number): void {
    const file = nodeField(scope, "file");
    if (!file || !this.isWanted) return;
    const name = textField(file, "filename");
    const path = posix.isAbsolute(name) ? name : posix.join(textField(file, "directory"), name);
    if (!this.fileNumbers.has(path)) this.fileNumbers.set(path, this.fileNumbers.size + 1);
    const directive = `\t.loc\t${this.fileNumbers.get(path)} ${line} ${column}`;
    if (directive === this.last) return;
    this.last = directive;
    this.listing.comment(`${name}:${line}:${column}`);
    this.listing.addCommented(directive);
  }

  listFiles(): void {
    for (const [path, number] of this.fileNumbers)
      this.listing.add(`\t.file\t${number} ${stringLiteral(path)}`);
  }
}
