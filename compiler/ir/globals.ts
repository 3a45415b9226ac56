import { findAttachment, noAttachments, replaceAttachment, type Attachment } from "./attachments.ts";
import { AttributeSet } from "./attributes.ts";
import { removeDeadConstantUsers } from "./compound-constants.ts";
import type { Constant } from "./constants.ts";
import type { IrFunction } from "./function.ts";
import type { MetadataNode } from "./metadata.ts";
import type { Module } from "./module.ts";
import type { PointerType, Type } from "./types.ts";
import { UserBase } from "./value.ts";

export type GlobalValue = GlobalVariable | GlobalAlias | IrFunction;

export const linkages = [
  "external",
  "private",
  "internal",
  "available_externally",
  "linkonce",
  "linkonce_odr",
  "weak",
  "weak_odr",
  "common",
  "appending",
  "extern_weak",
] as const;

export type Linkage = (typeof linkages)[number];

const interposableLinkages = new Set<Linkage>(["linkonce", "weak", "common", "extern_weak"]);
const discardableLinkages = new Set<Linkage>([
  "private",
  "internal",
  "linkonce",
  "linkonce_odr",
  "available_externally",
]);

export const comdatSelections = ["any", "exactmatch", "largest", "nodeduplicate", "samesize"] as const;

export interface Comdat {
  readonly name: string;
  selection: (typeof comdatSelections)[number];
}

export abstract class GlobalBase<ValueType extends Type = Type> extends UserBase<Constant> {
  declare type: PointerType;
  readonly id: number;
  valueType: ValueType;
  /** Undefined until it is added, and once it is erased. `parent` is the same module, known to exist. */
  owner: Module | undefined = undefined;
  linkage: Linkage = "external";
  /** As written. `isDsoLocal` also knows when it is implied. */
  dsoLocal = false;
  visibility: "default" | "hidden" | "protected" = "default";
  dllStorage: "dllimport" | "dllexport" | undefined = undefined;
  threadLocal: "generaldynamic" | "localdynamic" | "initialexec" | "localexec" | undefined = undefined;
  unnamedAddress: "unnamed_addr" | "local_unnamed_addr" | undefined = undefined;
  section = "";
  partition = "";
  comdat: Comdat | undefined = undefined;
  /** In bytes, or 0 if none is given. */
  align = 0;
  attributes = AttributeSet.empty;
  attachments: readonly Attachment[] = noAttachments;
  /** Where it is in the module's source, or -1. */
  sourceOffset = -1;

  constructor(name: string, valueType: ValueType, addressSpace: number) {
    super("global", valueType.context.pointerTo(valueType, addressSpace), []);
    this.id = valueType.context.nextId();
    this.name = name;
    this.valueType = valueType;
  }

  abstract get isDeclaration(): boolean;

  get parent(): Module {
    if (!this.owner) throw new Error(`@${this.name} is not in a module`);
    return this.owner;
  }

  get addressSpace(): number {
    return this.type.addressSpace;
  }

  get hasLocalLinkage(): boolean {
    return this.linkage === "private" || this.linkage === "internal";
  }

  get isImplicitlyDsoLocal(): boolean {
    return this.hasLocalLinkage || (this.visibility !== "default" && this.linkage !== "extern_weak");
  }

  get isDsoLocal(): boolean {
    return this.dsoLocal || this.isImplicitlyDsoLocal;
  }

  get isDiscardableIfUnused(): boolean {
    return discardableLinkages.has(this.linkage);
  }

  /** Whether the linker or loader may put something quite different in its place. */
  get isInterposable(): boolean {
    if (interposableLinkages.has(this.linkage)) return true;
    return !this.isDsoLocal && Boolean(this.owner?.integerFlag("SemanticInterposition"));
  }

  override setName(name: string): void {
    if (this.owner) this.owner.rename(this as GlobalBase as GlobalValue, name);
    else this.name = name;
  }

  getMetadata(kind: string): MetadataNode | undefined {
    return findAttachment(this.attachments, kind);
  }

  setMetadata(kind: string, node: MetadataNode | undefined): void {
    this.attachments = replaceAttachment(this.context, this.attachments, kind, node);
  }

  /** Removes it from its module for good. Its remaining users must be erased too. */
  erase(this: GlobalValue): void {
    if (this.kind === "function") this.deleteBody();
    this.owner?.detach(this);
    this.dropOperands();
    this.dropMentions();
    removeDeadConstantUsers(this);
  }
}

export class GlobalVariable extends GlobalBase {
  readonly kind = "variable";
  previous: GlobalVariable | undefined = undefined;
  next: GlobalVariable | undefined = undefined;
  isConstant = false;
  externallyInitialized = false;
  codeModel: string | undefined = undefined;
  /** Keywords such as `no_sanitize_address`. */
  sanitizers: readonly string[] = [];

  constructor(name: string, valueType: Type, initializer?: Constant, addressSpace = 0) {
    super(name, valueType, addressSpace);
    this.initializer = initializer;
  }

  get initializer(): Constant | undefined {
    return this.operandCount > 0 ? this.operand(0) : undefined;
  }

  set initializer(initializer: Constant | undefined) {
    this.dropOperands();
    if (initializer) this.appendOperand(initializer);
  }

  get isDeclaration(): boolean {
    return this.operandCount === 0;
  }

  /** The initializer, if it is sure to be the value when the program starts. */
  get definitiveInitializer(): Constant | undefined {
    return this.isInterposable || this.externallyInitialized ? undefined : this.initializer;
  }
}

/** An alias's target that is one of these expressions is written without a type before it. */
export const selfTypedAliasees: readonly string[] = ["bitcast", "getelementptr", "addrspacecast", "inttoptr"];

/** An alias or an ifunc. */
export class GlobalAlias extends GlobalBase {
  readonly kind: "alias" | "ifunc";
  previous: GlobalAlias | undefined = undefined;
  next: GlobalAlias | undefined = undefined;

  constructor(
    kind: GlobalAlias["kind"],
    name: string,
    valueType: Type,
    target: Constant,
    addressSpace: number,
  ) {
    super(name, valueType, addressSpace);
    this.kind = kind;
    this.appendOperand(target);
  }

  /** The aliasee or the resolver. */
  get target(): Constant {
    return this.operand(0);
  }

  get isDeclaration(): boolean {
    return false;
  }
}
