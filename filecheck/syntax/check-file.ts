import { isUtf16, type ByteString } from "../../support/bytes.ts";
import { Source } from "../../support/source.ts";
import { keepsPatternBlanks, type Settings } from "../settings.ts";
import { describeUtf16, SetupError, setupError, setupErrorAt, type Problem } from "../setup-error.ts";
import type { Variables } from "../variables.ts";
import { defineVariables } from "./definitions.ts";
import { DirectiveScanner } from "./directive-scanner.ts";
import { directiveName, implicitPrefix, type Directive, type WrittenDirective } from "./directive.ts";
import { PatternParser } from "./pattern-parser.ts";
import { rejectUnusedPrefixes, type Prefixes } from "./prefixes.ts";

/** Most check files are parsed whole before the input is waited for. */
const eagerDirectives = 500;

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
    prefix: implicitPrefix,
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

/**
 * A check file, which can be matched once. A large one is parsed as it is matched, since keeping all of its
 * directives would cost more than matching them. So any method may throw a `SetupError`, and no verdict
 * stands until `finish` has returned.
 */
export class CheckFile {
  readonly source: Source;
  readonly variables: Variables;
  /** From `--implicit-check-not`. */
  readonly implicitNots: readonly Directive[];
  private readonly prefixes: Prefixes;
  private readonly settings: Settings;
  private readonly scanner: DirectiveScanner;
  private readonly parser: PatternParser;
  private readonly usedPrefixes = new Set<ByteString>();
  /** The directives that were parsed ahead, and how many of them `next` has given. */
  private parsed: Directive[] = [];
  private handedOut = 0;
  /** Where the text next has a label's suffix, or -1 if it has no more. */
  private possibleLabel = 0;
  private hasOrderedDirective = false;
  private endsUnordered = false;
  private isExhausted = false;

  /** Problems that do not stop the run are added to `tolerated`. */
  constructor(source: Source, prefixes: Prefixes, settings: Settings, tolerated: Problem[]) {
    this.source = source;
    this.prefixes = prefixes;
    this.settings = settings;
    this.variables = defineVariables(settings.definitions);
    this.implicitNots = settings.implicitCheckNot.map((text) =>
      parseImplicitNot(text, settings, this.variables, tolerated),
    );
    this.scanner = new DirectiveScanner(source, prefixes, keepsPatternBlanks(settings));
    this.parser = new PatternParser(source, settings, this.variables, true);
    while (this.parsed.length < eagerDirectives && this.parseAhead());
  }

  /** The last directive is never a DAG or a NOT: `eof` is added where anything must hold up to the end. */
  next(): Directive | undefined {
    if (this.parsed.length === 0) return this.parseNext();
    const directive = this.parsed[this.handedOut++];
    if (this.handedOut === this.parsed.length) {
      this.parsed = [];
      this.handedOut = 0;
    }
    return directive;
  }

  /** The first label that `next` has yet to give. */
  comingLabel(): Directive | undefined {
    for (let index = this.handedOut; ; index++) {
      if (index === this.parsed.length && !(this.mayHaveMoreLabels() && this.parseAhead())) return undefined;
      if (this.parsed[index].written.kind === "label") return this.parsed[index];
    }
  }

  /** Parses whatever matching did not reach. */
  finish(): void {
    while (!this.isExhausted) this.parseNext();
  }

  private mayHaveMoreLabels(): boolean {
    const { position } = this.scanner;
    if (this.possibleLabel >= 0 && this.possibleLabel <= position)
      this.possibleLabel = this.source.text.indexOf("-LABEL", position);
    return this.possibleLabel >= 0;
  }

  private parseAhead(): boolean {
    const directive = this.parseNext();
    if (directive) this.parsed.push(directive);
    return directive !== undefined;
  }

  private parseNext(): Directive | undefined {
    if (this.isExhausted) return undefined;
    const written = this.scanner.next();
    if (!written) {
      this.isExhausted = true;
      if (this.usedPrefixes.size === 0 && isUtf16(this.source.text))
        throw setupError(`FileCheck error: ${describeUtf16(this.source.name)}`);
      rejectUnusedPrefixes(this.prefixes, this.usedPrefixes, this.settings);
      const needsEnd = this.endsUnordered || this.implicitNots.length > 0;
      return needsEnd ? endOfFile(this.source, this.scanner.position) : undefined;
    }
    const directive = { written, pattern: this.parser.parse(written) };
    rejectMisuse(directive, this.hasOrderedDirective);
    this.endsUnordered = written.kind === "dag" || written.kind === "not";
    this.hasOrderedDirective ||= !this.endsUnordered;
    this.usedPrefixes.add(written.prefix);
    return directive;
  }
}
