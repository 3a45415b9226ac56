import { field, nodeField, numberField, tagOf } from "../../ir/debug-info.ts";
import { DebugFlag, encodings, fixedPointKinds } from "../../ir/dwarf.ts";
import { MetadataNode, ValueMetadata } from "../../ir/metadata.ts";
import { checkDebugInfo } from "../violation.ts";
import {
  checkTag,
  checkTemplateParameters,
  computedKinds,
  fileKind,
  isOneOf,
  kinds,
  listField,
  numericField,
  optionalField,
  scopeKinds,
  typeKinds,
} from "./debug-fields.ts";

const computed = "must be signed constant or DIVariable or DIExpression";
const tupleKind = kinds("tuple");

function hasFlags(node: MetadataNode, flags: number): boolean {
  return (numberField(node, "flags") & flags) === flags;
}

function encodingOf(node: MetadataNode): string {
  return encodings.byCode.get(numberField(node, "encoding")) ?? "";
}

export function checkReferenceFlags(node: MetadataNode): void {
  const conflicts =
    hasFlags(node, DebugFlag.LValueReference | DebugFlag.RValueReference) ||
    hasFlags(node, DebugFlag.TypePassByValue | DebugFlag.TypePassByReference);
  checkDebugInfo(!conflicts, "invalid reference flags", node);
}

function checkSize(node: MetadataNode): void {
  numericField(node, "size", computedKinds, "SizeInBits must be a constant or DIVariable or DIExpression");
}

export function checkSubrange(node: MetadataNode): void {
  const isGeneric = node.kind === "DIGenericSubrange";
  const has = (name: string): boolean => field(node, name) !== null;
  checkDebugInfo(
    !has("count") || !has("upperBound"),
    `${node.kind.slice(2)} can have any one of count or upperBound`,
    node,
  );
  numericField(node, "count", computedKinds, `Count ${computed}`);
  checkDebugInfo(isGeneric || numberField(node, "count") >= -1, "invalid subrange count", node);
  checkDebugInfo(!isGeneric || has("lowerBound"), "GenericSubrange must contain lowerBound", node);
  numericField(node, "lowerBound", computedKinds, `LowerBound ${computed}`);
  numericField(node, "upperBound", computedKinds, `UpperBound ${computed}`);
  checkDebugInfo(!isGeneric || has("stride"), "GenericSubrange must contain stride", node);
  numericField(node, "stride", computedKinds, `Stride ${computed}`);
}

export function checkSubrangeType(node: MetadataNode): void {
  const boundKinds = kinds(...computedKinds, "DIDerivedType");
  optionalField(node, "baseType", typeKinds, "BaseType must be a type");
  numericField(node, "lowerBound", boundKinds, `LowerBound ${computed} or DIDerivedType`);
  numericField(node, "upperBound", boundKinds, `UpperBound ${computed} or DIDerivedType`);
  numericField(node, "stride", computedKinds, `Stride ${computed}`);
  numericField(node, "bias", computedKinds, `Bias ${computed}`);
  numericField(node, "size", kinds(), "SizeInBits must be a constant");
}

export function checkBasicType(node: MetadataNode): void {
  checkTag(node, /^(base|unspecified|string)_type$/);
  numericField(node, "size", kinds(), "SizeInBits must be a constant");
}

export function checkFixedPointType(node: MetadataNode): void {
  checkBasicType(node);
  checkTag(node, /^base_type$/);
  checkDebugInfo(encodingOf(node).endsWith("signed_fixed"), "invalid encoding", node);
  if (field(node, "kind") === fixedPointKinds.code("Rational"))
    checkDebugInfo(!field(node, "factor"), "factor should be 0 for rationals", node);
  else
    checkDebugInfo(
      !field(node, "numerator") && !field(node, "denominator"),
      "numerator and denominator should be 0 for non-rationals",
      node,
    );
}

function isValidSetBase(base: MetadataNode): boolean {
  if (base.kind === "DIBasicType") return /^DW_ATE_((un)?signed(_char)?|boolean)$/.test(encodingOf(base));
  return (
    base.kind === "DISubrangeType" || (base.kind === "DICompositeType" && tagOf(base) === "enumeration_type")
  );
}

function checkExtraData(node: MetadataNode, tag: string): void {
  const extra = field(node, "extraData");
  if (tag === "ptr_to_member_type")
    optionalField(node, "extraData", typeKinds, "invalid pointer to member type");
  else if (tag === "template_alias")
    optionalField(node, "extraData", tupleKind, "invalid template parameters");
  else if (extra instanceof MetadataNode && /^(inheritance|member|variable)$/.test(tag)) {
    const isConstants =
      extra.kind === "tuple" && extra.operands.length === 1 && extra.operands[0] instanceof ValueMetadata;
    checkDebugInfo(
      isConstants || extra.kind === "DIObjCProperty",
      "extraData must be ConstantAsMetadata, MDString, DIObjCProperty, or MDTuple with single ConstantAsMetadata operand",
      node,
      extra,
    );
  }
}

const derivedTags =
  /^(typedef|(pointer|ptr_to_member|(rvalue_)?reference|const|immutable|volatile|restrict|atomic|LLVM_ptrauth|set)_type|member|inheritance|friend|template_alias)$/;

export function checkDerivedType(node: MetadataNode): void {
  const tag = tagOf(node);
  optionalField(node, "file", fileKind, "invalid file");
  if (tag !== "variable" || !hasFlags(node, DebugFlag.StaticMember)) checkTag(node, derivedTags);
  checkExtraData(node, tag);
  const base = nodeField(node, "baseType");
  if (tag === "set_type" && base) checkDebugInfo(isValidSetBase(base), "invalid set base type", node, base);
  optionalField(node, "scope", scopeKinds, "invalid scope");
  optionalField(node, "baseType", typeKinds, "invalid base type");
  if (field(node, "dwarfAddressSpace") !== null)
    checkDebugInfo(
      /^(pointer|(rvalue_)?reference)_type$/.test(tag),
      "DWARF address space only applies to pointer or reference types",
      node,
    );
  checkSize(node);
}

export function checkCompositeType(node: MetadataNode): void {
  const tag = tagOf(node);
  optionalField(node, "file", fileKind, "invalid file");
  checkTag(node, /^((array|structure|union|enumeration|class)_type|variant(_part)?|namelist)$/);
  optionalField(node, "scope", scopeKinds, "invalid scope");
  optionalField(node, "baseType", typeKinds, "invalid base type");
  optionalField(node, "elements", tupleKind, "invalid composite elements");
  optionalField(node, "vtableHolder", typeKinds, "invalid vtable holder");
  checkReferenceFlags(node);
  checkDebugInfo(
    !hasFlags(node, DebugFlag.ReservedBit4),
    "DIBlockByRefStruct on DICompositeType is no longer supported",
    node,
  );
  const elements = nodeField(node, "elements")?.operands ?? [];
  checkDebugInfo(!elements.includes(null), "DISubprogram contains null entry in `elements` field", node);
  if (hasFlags(node, DebugFlag.Vector))
    checkDebugInfo(
      elements.length === 1 && isOneOf(elements[0], kinds("DISubrange", "DISubrangeType")),
      "invalid vector, expected one element of type subrange",
      node,
    );
  checkTemplateParameters(node);
  if (field(node, "discriminator") !== null)
    checkDebugInfo(
      nodeField(node, "discriminator")?.kind === "DIDerivedType" && tag === "variant_part",
      "discriminator can only appear on variant part",
    );
  if (tag === "array_type")
    checkDebugInfo(field(node, "baseType") !== null, "array types must have a base type", node);
  else
    for (const name of ["dataLocation", "associated", "allocated", "rank"])
      checkDebugInfo(field(node, name) === null, `${name} can only appear in array type`);
  checkSize(node);
}

export function checkSubroutineType(node: MetadataNode): void {
  listField(node, "types", (type) => type === null || isOneOf(type, typeKinds), [
    "invalid composite elements",
    "invalid subroutine type ref",
  ]);
  checkReferenceFlags(node);
}

export function checkStringType(node: MetadataNode): void {
  checkTag(node, /^string_type$/);
  checkDebugInfo(
    !hasFlags(node, DebugFlag.BigEndian | DebugFlag.LittleEndian),
    "has conflicting flags",
    node,
  );
}
