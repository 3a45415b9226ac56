// Reads the PTX that either compiler writes, as far as the test kernels need.

export interface Variable {
  readonly name: string;
  readonly space: string;
  readonly align: number;
  readonly size: number;
  /** The size of one item of `initial`. */
  readonly itemSize: number;
  readonly initial: readonly string[];
}

export interface Statement {
  readonly guard: string | undefined;
  /** The mnemonic's words, such as `ld`, `global` and `b32`. */
  readonly words: readonly string[];
  /** A vector is a list, and so is a call's list in parentheses. */
  readonly operands: readonly (readonly string[])[];
  /** A parameter that a call sequence declares here. */
  readonly declares?: Variable;
  readonly text: string;
}

export interface PtxFunction {
  readonly name: string;
  readonly result: Variable | undefined;
  readonly parameters: readonly Variable[];
  readonly locals: Variable[];
  readonly body: Statement[];
  readonly labels: Map<string, number>;
  readonly branchTables: Map<string, string[]>;
}

export interface Program {
  readonly variables: Variable[];
  readonly functions: Map<string, PtxFunction>;
}

const commaList = (text: string): string[] =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

function parseVariable(text: string): Variable {
  const [declaration, initial = ""] = text.split("=");
  const itemSize = Number(/\.[bsuf](\d+)/.exec(declaration)![1]) / 8;
  const [, name, count = "1"] = /([\w$]+)(?:\[(\d*)\])?\s*$/.exec(declaration)!;
  const align = declaration.includes(".ptr")
    ? itemSize
    : Number(/\.align (\d+)/.exec(declaration)?.[1] ?? itemSize);
  const [, space] = /\.(param|local|shared|global|const)/.exec(declaration)!;
  return {
    name,
    space,
    align,
    size: itemSize * Number(count),
    itemSize,
    initial: commaList(initial.replace(/[{}]/g, "")),
  };
}

function parseStatement(text: string): Statement {
  const [, guard, mnemonic, rest] = /^(?:@(\S+)\s+)?(\S+)\s*([^]*)$/.exec(text)!;
  const operands = [...rest.matchAll(/[{(]([^})]*)[})]|[^,\s]+/g)].map(([whole, list]) =>
    list === undefined ? whole.split("|") : commaList(list),
  );
  return { guard, words: mnemonic.split("."), operands, text };
}

function parseBody(text: string, fn: PtxFunction, program: Program): void {
  for (const piece of text.split(";")) {
    let line = piece.replace(/^[\s{}]+/, "").trim();
    for (let label; (label = /^([\w$]+)\s*:(?!:)[\s{}]*/.exec(line));) {
      line = line.slice(label[0].length);
      if (line.startsWith(".branchtargets"))
        fn.branchTables.set(label[1], commaList(line.slice(".branchtargets".length)));
      else fn.labels.set(label[1], fn.body.length);
    }
    if (line.startsWith(".local")) fn.locals.push(parseVariable(line));
    else if (line.startsWith(".shared")) program.variables.push(parseVariable(line));
    else if (line.startsWith(".param"))
      fn.body.push({
        guard: undefined,
        words: ["declare"],
        operands: [],
        declares: parseVariable(line),
        text: line,
      });
    else if (line !== "" && !line.startsWith(".")) fn.body.push(parseStatement(line));
  }
}

export function parseProgram(source: string): Program {
  const program: Program = { variables: [], functions: new Map() };
  const definition = /^.*\.(?:entry|func)\s+(?:\(([^)]*)\)\s*)?([\w$]+)\(([^)]*)\)[^{;]*\{([^]*?)^\}/gm;
  const rest = source
    .replace(/\/\/.*/g, "")
    .replace(definition, (_, result: string | undefined, name: string, parameters: string, body: string) => {
      const fn: PtxFunction = {
        name,
        result: result ? parseVariable(result) : undefined,
        parameters: commaList(parameters).map(parseVariable),
        locals: [],
        body: [],
        labels: new Map(),
        branchTables: new Map(),
      };
      parseBody(body, fn, program);
      program.functions.set(name, fn);
      return "";
    });
  for (const [, line] of rest.matchAll(/^(?:\.\w+ )?(\.(?:global|const|shared) .*);/gm))
    program.variables.push(parseVariable(line));
  return program;
}
