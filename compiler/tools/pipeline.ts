// Turns the text of `-passes=` into the passes to run, with LLVM's messages for a bad one.
import {
  initialValues,
  OptionValueError,
  type OptionTable,
  type OptionValues,
} from "../../support/options.ts";
import { UnsupportedError, type FunctionPass, type ModulePass, type Pass } from "../passes/pass.ts";
import { llvmHas } from "./llvm-names.ts";

export class PipelineError extends Error {}

export interface Step<Row extends Pass> {
  readonly pass: Row;
  readonly parameters: OptionValues<OptionTable>;
}

/** A module pass, or function passes that all run on one function before any runs on the next. */
export type Stage = Step<ModulePass> | Step<FunctionPass>[];

/** The pipeline that each `default<LEVEL>` stands for. */
export type Levels = Readonly<Record<string, string>>;

interface Element {
  /** The name with its parameters, as written. */
  readonly text: string;
  readonly name: string;
  readonly parameters: string | undefined;
  nested?: Element[];
}

const unsupportedManagers = ["cgscc", "devirt", "loop", "loop-mssa", "machine-function"];

function parseElements(pipeline: string): Element[] {
  const invalid = (): PipelineError => new PipelineError(`invalid pipeline '${pipeline}'`);
  const open: Element[][] = [[]];
  for (const [, text, punctuation] of pipeline.matchAll(/([^,()]*)(\(|\)*,|\)+|$)/g)) {
    if (text === "" && punctuation === "" && !pipeline.endsWith(",")) break;
    const [, name, parameters] = /^(.*?)(?:<(.*)>)?$/s.exec(text) ?? [];
    const element: Element = { text, name, parameters };
    open[open.length - 1].push(element);
    if (punctuation === "(") open.push((element.nested = []));
    else for (const mark of punctuation) if (mark === ")" && open.pop() && open.length === 0) throw invalid();
  }
  if (open.length > 1 || /\)[^,)]/.test(pipeline)) throw invalid();
  return open[0];
}

function parseParameters(pass: Pass, text = ""): OptionValues<OptionTable> {
  const table = pass.parameters ?? {};
  const values = initialValues(table);
  for (const parameter of text.split(";").filter(Boolean)) {
    const invalid = (): PipelineError =>
      new PipelineError(`invalid ${pass.title.replace(/Pass$/, "")} pass parameter '${parameter}'`);
    const [written, value] = parameter.split("=") as [string, string?];
    const negated = !Object.hasOwn(table, written) && value === undefined;
    const name = negated ? written.replace(/^no-/, "") : written;
    if (!Object.hasOwn(table, name) && pass.readOnly && llvmHas("pass", name))
      throw new UnsupportedError(`the analysis '${name}'`);
    if (!Object.hasOwn(table, name) || (table[name].takesValue === "always") !== (value !== undefined))
      throw invalid();
    try {
      values[name] = table[name].update(values[name], negated ? "false" : value);
    } catch (error) {
      throw error instanceof OptionValueError ? invalid() : error;
    }
  }
  return values;
}

class PipelineBuilder {
  private readonly passes: readonly Pass[];
  private readonly levels: Levels;

  constructor(passes: readonly Pass[], levels: Levels) {
    this.levels = levels;
    this.passes = passes;
  }

  /** The first element decides whether the whole is a module pipeline or a function pipeline. */
  build(elements: Element[]): Stage[] {
    const [first] = elements;
    if (["module", "function", "default"].includes(first.name) || this.find(first, "module"))
      return elements.flatMap((element) => this.moduleStages(element));
    if (this.find(first, "function")) return [this.functionSteps(elements)];
    return this.refuse(first, `unknown ${first.nested ? "pipeline" : "pass"} name '${first.text}'`);
  }

  private find<Level extends Pass["level"]>(
    { name, parameters }: Element,
    level: Level,
  ): Extract<Pass, { level: Level }> | undefined {
    return this.passes.find(
      (pass): pass is Extract<Pass, { level: Level }> =>
        pass.name === name &&
        pass.level === level &&
        (parameters === undefined || pass.parameters !== undefined),
    );
  }

  private moduleStages(element: Element): Stage[] {
    const { name, nested, text } = element;
    if (!nested && name === "default") return this.levelStages(element);
    if (nested && name === "module") return nested.flatMap((inner) => this.moduleStages(inner));
    if (nested && name === "function") return [this.functionSteps(nested)];
    if (nested) return this.refuse(element, `invalid use of '${text}' pass as module pipeline`);
    const pass = this.find(element, "module");
    if (pass) return [{ pass, parameters: parseParameters(pass, element.parameters) }];
    return this.find(element, "function")
      ? [this.functionSteps([element])]
      : this.refuse(element, `unknown module pass '${text}'`);
  }

  private levelStages({ text, parameters = "" }: Element): Stage[] {
    if (Object.hasOwn(this.levels, parameters)) return parsePipeline(this.levels[parameters], this.passes);
    if (/^O[0-3sz]$/.test(parameters)) throw new UnsupportedError(`the pipeline '${text}'`);
    throw new PipelineError(`invalid optimization level '${parameters}'`);
  }

  private functionSteps(elements: Element[]): Step<FunctionPass>[] {
    return elements.flatMap((element) => {
      const { name, nested, text } = element;
      if (nested && name === "function") return this.functionSteps(nested);
      if (nested) return this.refuse(element, `invalid use of '${text}' pass as function pipeline`);
      const pass = this.find(element, "function") ?? this.refuse(element, `unknown function pass '${text}'`);
      return [{ pass, parameters: parseParameters(pass, element.parameters) }];
    });
  }

  /** What LLVM would run is unsupported, not wrong, so that `not opt` cannot pass on our account. */
  private refuse({ name }: Element, message: string): never {
    const missing = !this.passes.some((pass) => pass.name === name);
    if (missing && (unsupportedManagers.includes(name) || llvmHas("pass", name)))
      throw new UnsupportedError(`the pass '${name}' (--print-passes lists those that there are)`);
    throw new PipelineError(message);
  }
}

export function parsePipeline(text: string, passes: readonly Pass[], levels: Levels = {}): Stage[] {
  return text === "" ? [] : new PipelineBuilder(passes, levels).build(parseElements(text));
}
