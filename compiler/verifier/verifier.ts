import { dominatorsOf, type Dominators } from "../analysis/control-flow.ts";
import { DebugRecord } from "../ir/debug-record.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Instruction } from "../ir/instruction.ts";
import { MetadataNode, ValueMetadata, type Metadata } from "../ir/metadata.ts";
import type { Module } from "../ir/module.ts";
import { instructionText } from "../ir/printer/print-instruction.ts";
import { debugRecordText, metadataText, nodeText } from "../ir/printer/print-metadata.ts";
import { moduleText } from "../ir/printer/print-module.ts";
import { Printer } from "../ir/printer/printer.ts";
import type { Type } from "../ir/types.ts";
import { isInstruction, ValueBase, type Value } from "../ir/value.ts";
import type { Assignment } from "./metadata/assignments.ts";
import type { AccessField, AccessRoute } from "./metadata/type-based-aliasing.ts";
import { Violation, type Subject } from "./violation.ts";

type Rule = (...args: never[]) => void;

/** What the rules remember while they go through one function. */
export class FunctionFacts {
  readonly owner: IrFunction;
  readonly subprogram: MetadataNode | undefined;
  /** The type that all of its landing pads produce and its resumes take. */
  exceptionType: Type | undefined;
  /** The variable that describes each argument, by the argument's number. */
  readonly argumentVariables = new Map<number, MetadataNode>();
  /** For each pad that unwinds to a sibling, the terminator that does so. */
  readonly siblingUnwinds = new Map<Instruction, Instruction>();
  readonly checkedScopes = new Set<MetadataNode>();
  usesConvergenceTokens = false;
  private tree: Dominators | undefined;

  constructor(owner: IrFunction) {
    this.owner = owner;
    const attached = owner.getMetadata("dbg");
    this.subprogram = attached?.kind === "DISubprogram" ? attached : undefined;
  }

  get dominators(): Dominators {
    return (this.tree ??= dominatorsOf(this.owner));
  }
}

/** Runs rules over one module, and collects what they find. */
export class Verifier {
  readonly module: Module;
  /** The messages, ready to print. */
  report = "";
  /** What the nodes that it has checked are marked with. */
  readonly mark: number;
  isBroken = false;
  hasBrokenDebugInfo = false;
  readonly compileUnits = new Set<MetadataNode>();
  readonly subprogramOwners = new Map<MetadataNode, IrFunction>();
  /** For each function, how many allocas it escapes and how many others try to recover. */
  readonly frames = new Map<IrFunction, { escaped?: number; recovered: number }>();
  /** For each `!DIAssignID`, the first instruction that has it and the first record that names it. */
  readonly assignments = new Map<Metadata, Assignment>();
  /** The aliases whose targets are known to be good. */
  readonly soundAliases = new Set<Value>();
  /** What is known of the types that `!tbaa` tags name. */
  readonly scalarAccessTypes = new Map<MetadataNode, boolean>();
  readonly accessRoutes = new Map<MetadataNode, AccessRoute>();
  readonly accessTypeFields = new Map<MetadataNode, readonly AccessField[]>();
  private readonly seen = new Map<Rule, Set<object>>();
  private cachedPrinter: Printer | undefined;

  constructor(module: Module) {
    this.module = module;
    this.mark = module.context.nextId();
  }

  /** True only the first time that a rule meets something which many others share. */
  isNewTo(rule: Rule, shared: object): boolean {
    let seen = this.seen.get(rule);
    if (!seen) this.seen.set(rule, (seen = new Set()));
    const { size } = seen;
    return seen.add(shared).size > size;
  }

  /** Runs a rule, records what it throws, and tells whether it held. */
  run<Parameters extends unknown[]>(rule: (...args: Parameters) => void, ...args: Parameters): boolean {
    try {
      rule(...args);
      return true;
    } catch (error) {
      this.record(error);
      return false;
    }
  }

  record(error: unknown): void {
    if (!(error instanceof Violation)) throw error;
    if (error.inDebugInfo) this.hasBrokenDebugInfo = true;
    else this.isBroken = true;
    this.report += `${error.message}\n${error.subjects.map((subject) => this.describe(subject)).join("")}`;
  }

  get printer(): Printer {
    if (!this.cachedPrinter) {
      this.cachedPrinter = new Printer(this.module);
      // Metadata is numbered as it is first printed.
      moduleText(this.cachedPrinter);
    }
    return this.cachedPrinter;
  }

  private describe(subject: Subject): string {
    const { printer } = this;
    if (subject === undefined || subject === null) return "";
    if (subject instanceof MetadataNode) {
      const number = printer.nodeNumber(subject);
      return `${number === undefined ? "" : `!${number} = `}${nodeText(printer, subject)}\n`;
    }
    if (typeof subject !== "object" || subject instanceof ValueMetadata)
      return `${metadataText(printer, subject)}\n`;
    if (subject instanceof DebugRecord) return `${debugRecordText(printer, subject)}\n`;
    if (subject instanceof ValueBase)
      return `${isInstruction(subject) ? instructionText(printer, subject) : printer.typed(subject)}\n`;
    if ("text" in subject) return `${subject.text}\n`;
    return ` ${printer.types.describe(subject)}`;
  }
}
