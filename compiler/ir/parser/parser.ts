import type { Source } from "../../../support/source.ts";
import { UnsupportedError } from "../../passes/pass.ts";
import type { AttributeSet } from "../attributes.ts";
import type { Context } from "../context.ts";
import type { Instruction } from "../instruction.ts";
import type { Module } from "../module.ts";
import type { StructType, Type } from "../types.ts";
import type { FunctionScope } from "./function-scope.ts";
import { GlobalScope } from "./global-scope.ts";
import type { Key } from "./lexer.ts";
import { MetadataScope } from "./metadata-scope.ts";
import { TokenReader } from "./token-reader.ts";

export const maxNesting = 500;
export const tooDeep = `types, constants or metadata nested more than ${maxNesting} deep`;

type DebugStyle = "records" | "intrinsics";

/** The state of reading one module. The grammar is in the `parse-*` files, as functions of it. */
export class Parser extends TokenReader {
  readonly module: Module;
  readonly context: Context;
  readonly globals: GlobalScope = new GlobalScope(this);
  readonly nodes: MetadataScope;
  /** Set within a function's body. */
  locals: FunctionScope | undefined = undefined;
  readonly keywordTypes = new Map<string, Type>();
  readonly namedTypes = new Map<Key, Type>();
  /** The structs that are used but not yet defined, and where. */
  readonly undefinedTypes = new Map<StructType, { key: Key; offset: number }>();
  /** What the latest typed pointer pointed to, and where the token after that pointer starts. */
  pointee: { type: Type; end: number } | undefined = undefined;
  lastTypeDefinitionAt = -1;
  readonly undefinedComdats = new Map<string, number>();
  readonly attributeGroups = new Map<Key, AttributeSet>();
  /** Groups are defined last, so each use of one waits here. */
  readonly groupUses: { holder: { attributes: AttributeSet }; groups: readonly Key[] }[] = [];
  /** Attribute sets by their text, so that equal ones are shared. */
  readonly attributeSets = new Map<string, AttributeSet>();
  /** The instructions with a `!tbaa` tag, which may be of an older form. */
  readonly taggedAccesses: Instruction[] = [];
  /** How variables' locations have been described so far. A module may not mix the two ways. */
  private debugStyle: DebugStyle | undefined = undefined;
  private depth = 0;

  constructor(source: Source, module: Module) {
    super(source);
    this.module = module;
    this.context = module.context;
    this.nodes = new MetadataScope(this);
  }

  /** The pointee of a typed pointer that ends just before the token at an offset. */
  pointeeBefore(offset: number): Type | undefined {
    return this.pointee?.end === offset ? this.pointee.type : undefined;
  }

  noteDebugStyle(style: DebugStyle, offset: number): void {
    if ((this.debugStyle ??= style) === style) return;
    this.fail(
      style === "records"
        ? "debug record should not appear in a module containing debug info intrinsics"
        : "llvm.dbg intrinsic should not appear in a module using non-intrinsic debug info",
      offset,
    );
  }

  /** Refuses what is valid, but past one of our limits. */
  refuse(what: string, sourceOffset = this.start): never {
    throw new UnsupportedError(what, { sourceOffset });
  }

  /** Parses what a type, a constant or a node holds. The limit keeps every later walk within the stack. */
  nested<Argument, Result>(
    parseInside: (parser: Parser, argument: Argument) => Result,
    argument: Argument,
  ): Result {
    if (++this.depth > maxNesting) this.refuse(tooDeep);
    const result = parseInside(this, argument);
    this.depth--;
    return result;
  }
}
