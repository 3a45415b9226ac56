// The fields of each kind of debug-info node, in printing order. The parser and the printer both read this.
import * as dwarf from "./dwarf.ts";
import type { MetadataOperand } from "./metadata.ts";

export interface Field {
  /** An integer is a number where that is exact, and otherwise a bigint. A boolean is 0 or 1. */
  readonly syntax:
    | "integer"
    | "boolean"
    | "string"
    | "metadata"
    | "integerOrMetadata"
    | "keyword"
    | "flags"
    | "list";
  readonly initial: MetadataOperand;
  readonly min?: bigint;
  readonly max?: bigint;
  readonly vocabulary?: dwarf.Vocabulary;
  /** An integer in it is a constant with a type, by default `i64`. Otherwise a constant becomes a plain integer. */
  readonly typed?: boolean;
  readonly required?: boolean;
  /** It may be neither null nor empty. */
  readonly nonEmpty?: boolean;
  /** When it is printed. By default, when it does not have its initial value. */
  readonly shown?: (valueOf: (field: string) => MetadataOperand, value: MetadataOperand) => boolean;
}

export interface NodeLayout {
  readonly names: readonly string[];
  readonly fields: readonly Field[];
  readonly initialOperands: readonly MetadataOperand[];
  readonly requiredFields: readonly number[];
  readonly indexOf: ReadonlyMap<string, number>;
  /** The fields that may hold nodes, in the order in which LLVM numbers what they hold. */
  readonly visitOrder: readonly number[];
}

function unsigned(bits: number): Field {
  return { syntax: "integer", initial: 0, min: 0n, max: (1n << BigInt(bits)) - 1n };
}

function signed(bits: number): Field {
  return { ...unsigned(bits - 1), min: -(1n << BigInt(bits - 1)) };
}

function keyword(vocabulary: dwarf.Vocabulary, max: number, initial: number | null = 0): Field {
  return { syntax: "keyword", initial, vocabulary, min: 0n, max: BigInt(max) };
}

const always = (field: Field): Field => ({ ...field, shown: () => true });
const hidden = (field: Field): Field => ({ ...field, shown: () => false });
const optional = (field: Field): Field => ({ ...field, initial: null });
const required = (field: Field): Field => ({ ...field, required: true });
const essential = (field: Field): Field => required(always(field));
const tagged = (name: string): Field => keyword(dwarf.tags, 0xffff, dwarf.tags.code(`DW_TAG_${name}`));

const node: Field = { syntax: "metadata", initial: null };
const text: Field = { syntax: "string", initial: "" };
const no: Field = { syntax: "boolean", initial: 0 };
const yes: Field = { syntax: "boolean", initial: 1 };
const anyInteger: Field = { syntax: "integer", initial: 0 };
const bound: Field = { ...signed(64), syntax: "integerOrMetadata", initial: null };
const typedBound: Field = { ...bound, typed: true };
const size: Field = {
  ...unsigned(64),
  syntax: "integerOrMetadata",
  initial: null,
  shown: (_, value) => Boolean(value),
};
const flags: Field = { ...unsigned(32), syntax: "flags", vocabulary: dwarf.debugFlags };
const [name, file, line, column, align] = [text, node, unsigned(32), unsigned(16), unsigned(32)];
const tag = essential(keyword(dwarf.tags, 0xffff));
const encoding = keyword(dwarf.encodings, 0xff);
const localScope = essential({ ...node, nonEmpty: true });
const bounds = { lowerBound: bound, upperBound: bound, stride: bound };
const signedPointer = (field: Field): Field => ({
  ...field,
  shown: (valueOf) => valueOf("tag") === dwarf.tags.code("DW_TAG_LLVM_ptrauth_type"),
});
const rational = (field: Field, wanted: boolean): Field => ({
  ...field,
  shown: (valueOf) => (valueOf("kind") === 2) === wanted && (wanted || valueOf("factor") !== 0),
});

const holdingSyntaxes: readonly Field["syntax"][] = ["metadata", "integerOrMetadata", "list"];

/** `visitedFirst` names, between spaces, the fields that LLVM numbers out of their printing order. */
function layout(table: Record<string, Field>, visitedFirst?: string): NodeLayout {
  const names = Object.keys(table);
  const fields = Object.values(table);
  const holders = names.filter((name) => holdingSyntaxes.includes(table[name].syntax));
  const visited = visitedFirst ? new Set([...visitedFirst.split(" "), ...holders]) : holders;
  return {
    names,
    fields,
    initialOperands: fields.map(({ initial }) => initial),
    requiredFields: [...fields.keys()].filter((index) => fields[index].required),
    indexOf: new Map(names.map((name, index) => [name, index])),
    visitOrder: Array.from(visited, (name) => names.indexOf(name)),
  };
}

const layouts = {
  DILocation: layout({
    line: always(line),
    column,
    scope: localScope,
    inlinedAt: node,
    isImplicitCode: no,
    atomGroup: unsigned(64),
    atomRank: unsigned(8),
  }),
  DIAssignID: layout({}),
  GenericDINode: layout({ tag, header: text, operands: { syntax: "list", initial: null } }),
  DISubrange: layout({ count: { ...bound, min: -1n, nonEmpty: true }, ...bounds }),
  DIGenericSubrange: layout({ count: bound, ...bounds }),
  DIEnumerator: layout({ name: essential(text), value: essential(anyInteger), isUnsigned: no }),
  DIBasicType: layout({
    tag: tagged("base_type"),
    name,
    size,
    align,
    dataSize: unsigned(32),
    encoding,
    num_extra_inhabitants: unsigned(32),
    flags,
  }),
  DIFixedPointType: layout({
    tag: tagged("base_type"),
    name,
    size,
    align,
    encoding,
    flags,
    kind: always(keyword(dwarf.fixedPointKinds, 2)),
    factor: rational(signed(32), false),
    numerator: rational(anyInteger, true),
    denominator: rational(anyInteger, true),
  }),
  DIStringType: layout(
    {
      tag: tagged("string_type"),
      name,
      stringLength: node,
      stringLengthExpression: node,
      stringLocationExpression: node,
      size,
      align,
      encoding,
    },
    "size",
  ),
  DIDerivedType: layout(
    {
      tag,
      name,
      scope: node,
      file,
      line,
      baseType: essential(node),
      size,
      align,
      offset: size,
      flags,
      extraData: node,
      dwarfAddressSpace: optional(unsigned(32)),
      annotations: node,
      ptrAuthKey: unsigned(3),
      ptrAuthIsAddressDiscriminated: signedPointer(no),
      ptrAuthExtraDiscriminator: unsigned(16),
      ptrAuthIsaPointer: signedPointer(no),
      ptrAuthAuthenticatesNullValues: signedPointer(no),
    },
    "file scope size offset",
  ),
  DISubrangeType: layout(
    {
      name,
      scope: node,
      file,
      line,
      size,
      align,
      flags,
      baseType: always(node),
      lowerBound: typedBound,
      upperBound: typedBound,
      stride: typedBound,
      bias: typedBound,
    },
    "file",
  ),
  DICompositeType: layout(
    {
      tag,
      name,
      scope: node,
      file,
      line,
      baseType: node,
      size,
      align,
      offset: size,
      num_extra_inhabitants: unsigned(32),
      flags,
      elements: node,
      runtimeLang: keyword(dwarf.languages, 0xffff),
      vtableHolder: node,
      templateParams: node,
      identifier: text,
      discriminator: node,
      dataLocation: node,
      associated: node,
      allocated: node,
      rank: bound,
      annotations: node,
      specification: node,
      enumKind: keyword(dwarf.enumKinds, 1, null),
      bitStride: node,
    },
    "file scope size offset",
  ),
  DISubroutineType: layout({ flags, cc: keyword(dwarf.conventions, 0xff), types: essential(node) }),
  DIFile: layout({
    filename: essential(text),
    directory: essential(text),
    checksumkind: keyword(dwarf.checksumKinds, 3),
    checksum: optional(text),
    source: optional(text),
  }),
  DICompileUnit: layout({
    language: keyword(dwarf.languages, 0xffff, null),
    sourceLanguageName: keyword(dwarf.languageNames, 0xffff, null),
    sourceLanguageVersion: unsigned(32),
    file: localScope,
    producer: text,
    isOptimized: always(no),
    flags: text,
    runtimeVersion: always(unsigned(32)),
    splitDebugFilename: text,
    emissionKind: always(keyword(dwarf.emissionKinds, 3)),
    enums: node,
    retainedTypes: node,
    globals: node,
    imports: node,
    macros: node,
    dwoId: unsigned(64),
    splitDebugInlining: yes,
    debugInfoForProfiling: no,
    nameTableKind: keyword(dwarf.nameTableKinds, 3),
    rangesBaseAddress: no,
    sysroot: text,
    sdk: text,
  }),
  DISubprogram: layout(
    {
      name,
      linkageName: text,
      scope: always(node),
      file,
      line,
      type: node,
      scopeLine: line,
      containingType: node,
      virtualIndex: {
        ...unsigned(32),
        shown: (valueOf) => valueOf("virtualIndex") !== 0 || (Number(valueOf("spFlags")) & 3) !== 0,
      },
      thisAdjustment: signed(32),
      flags,
      spFlags: always({ ...flags, vocabulary: dwarf.subprogramFlags, initial: null }),
      unit: node,
      templateParams: node,
      declaration: node,
      retainedNodes: node,
      thrownTypes: node,
      annotations: node,
      targetFuncName: text,
      keyInstructions: no,
      // Older spellings, which reading folds into spFlags.
      isLocal: hidden(no),
      isDefinition: hidden(yes),
      isOptimized: hidden(no),
      virtuality: hidden(keyword(dwarf.virtualities, 2)),
    },
    "file scope type unit declaration retainedNodes",
  ),
  DILexicalBlock: layout({ scope: localScope, file, line, column }, "file"),
  DILexicalBlockFile: layout({ scope: localScope, file, discriminator: essential(unsigned(32)) }, "file"),
  DINamespace: layout({ name, scope: essential(node), exportSymbols: no }),
  DICommonBlock: layout({ scope: essential(node), declaration: always(node), name, file, line }),
  DIMacro: layout({
    type: essential(keyword(dwarf.macroKinds, 0xff)),
    line,
    name: required(text),
    value: text,
  }),
  DIMacroFile: layout({
    type: hidden(keyword(dwarf.macroKinds, 0xff, 3)),
    line,
    file: essential(node),
    nodes: node,
  }),
  DIModule: layout(
    {
      scope: essential(node),
      name: required(text),
      configMacros: text,
      includePath: text,
      apinotes: text,
      file,
      line,
      isDecl: no,
    },
    "file",
  ),
  DITemplateTypeParameter: layout({ name, type: essential(node), defaulted: no }),
  DITemplateValueParameter: layout({
    tag: tagged("template_value_parameter"),
    name,
    type: node,
    defaulted: no,
    value: essential(node),
  }),
  DIGlobalVariable: layout({
    name: { ...text, nonEmpty: true },
    linkageName: text,
    scope: always(node),
    file,
    line,
    type: node,
    isLocal: always(no),
    isDefinition: always(yes),
    declaration: node,
    templateParams: node,
    align,
    annotations: node,
  }),
  DILocalVariable: layout({
    name,
    arg: unsigned(16),
    scope: localScope,
    file,
    line,
    type: node,
    flags,
    align,
    annotations: node,
  }),
  DILabel: layout({
    scope: localScope,
    name: required(text),
    file: required(node),
    line: required(line),
    column,
    isArtificial: no,
    coroSuspendIdx: optional(unsigned(32)),
  }),
  DIGlobalVariableExpression: layout({ var: required(node), expr: required(node) }),
  DIObjCProperty: layout({
    name,
    file,
    line,
    setter: text,
    getter: text,
    attributes: unsigned(32),
    type: node,
  }),
  DIImportedEntity: layout({ tag, name, scope: essential(node), entity: node, file, line, elements: node }),
};

/** A tuple, a DIExpression and a DIArgList have a plain list of operands. The others have fields. */
export type NodeKind = "tuple" | "DIExpression" | "DIArgList" | keyof typeof layouts;

export const nodeLayouts: ReadonlyMap<string, NodeLayout> = new Map(Object.entries(layouts));
