import type { ByteString } from "../../support/bytes.ts";
import { Source } from "../../support/source.ts";
import { keepsPatternBlanks, type Settings } from "../settings.ts";
import { SetupError, setupErrorAt, type Problem } from "../setup-error.ts";
import type { Variables } from "../variables.ts";
import { defineVariables } from "./definitions.ts";
import { DirectiveScanner } from "./directive-scanner.ts";
import { directiveName, type Directive, type WrittenDirective } from "./directive.ts";
import { PatternParser } from "./pattern-parser.ts";
import { rejectUnusedPrefixes, type Prefixes } from "./prefixes.ts";

/** A parsed check file, ready to be matched once: matching gives its variables their values. */
export interface CheckFile {
  readonly source: Source;
  /** In order. The last is never a DAG or NOT, and is `eof` where anything must hold up to the end. */
  readonly directives: readonly Directive[];
  /** From `--implicit-check-not`. */
  readonly implicitNots: readonly Directive[];
  readonly variables: Variables;
}

/** Whether the directive is matched with the next one that is neither a DAG nor a NOT. */
export function isUnordered({ kind }: WrittenDirective): boolean {
  return kind === "dag" || kind === "not";
}

/** As in LLVM, a bad pattern is added to `tolerated`, and the part before its error stays in force. */
function parseImplicitNot(
  text: ByteString,
  settings: Settings,
  variables: Variables,
  tolerated: Problem[],
): Directive {
  const opening = "-implicit-check-not='";
  const source = new Source("command line", `${opening}${text}'`);
  const written: WrittenDirective = {
    kind: "not",
    prefix: "IMPLICIT-CHECK",
    count: 1,
    isLiteral: false,
    source,
    start: 0,
    offset: opening.length,
    end: opening.length + text.length,
  };
  const parser = new PatternParser(source, settings, variables, false);
  try {
    parser.parse(written);
  } catch (error) {
    if (!(error instanceof SetupError) || error.exitCode === 1) throw error;
    tolerated.push(...error.problems);
  }
  return { written, pattern: parser.pattern };
}

function endOfFile(source: Source, offset: number): Directive {
  return {
    written: {
      kind: "eof",
      prefix: "",
      count: 1,
      isLiteral: false,
      source,
      start: offset,
      offset,
      end: offset,
    },
    pattern: { pieces: [], substitutions: [], captures: [] },
  };
}

function rejectMisuse({ written, pattern }: Directive, followsMatch: boolean): void {
  const { kind, prefix, source, start } = written;
  // LLVM lets a label define a number, and refuses only the other uses of variables.
  if (
    kind === "label" &&
    (pattern.substitutions.length > 0 || pattern.captures.some(({ variable }) => variable.kind === "string"))
  ) {
    throw setupErrorAt(source, start, `found '${prefix}-LABEL:' with variable definition or use`);
  }
  if (!followsMatch && (kind === "next" || kind === "same" || kind === "empty")) {
    throw setupErrorAt(source, start, `found '${directiveName(written)}' without previous '${prefix}: line`);
  }
}

/** Throws a `SetupError`. Problems that do not stop the run are added to `tolerated`. */
export function parseCheckFile(
  source: Source,
  prefixes: Prefixes,
  settings: Settings,
  tolerated: Problem[],
): CheckFile {
  const variables = defineVariables(settings.definitions);
  const implicitNots = settings.implicitCheckNot.map((text) =>
    parseImplicitNot(text, settings, variables, tolerated),
  );

  const scanner = new DirectiveScanner(source, prefixes, keepsPatternBlanks(settings));
  const parser = new PatternParser(source, settings, variables, true);
  const directives: Directive[] = [];
  const usedPrefixes = new Set<ByteString>();
  let followsMatch = false;
  for (let written = scanner.next(); written; written = scanner.next()) {
    const directive = { written, pattern: parser.parse(written) };
    rejectMisuse(directive, followsMatch);
    followsMatch ||= !isUnordered(written);
    usedPrefixes.add(written.prefix);
    directives.push(directive);
  }
  rejectUnusedPrefixes(prefixes, usedPrefixes, settings);

  const last = directives.at(-1);
  if (implicitNots.length > 0 || (last && isUnordered(last.written)))
    directives.push(endOfFile(source, scanner.position));
  return { source, directives, implicitNots, variables };
}
