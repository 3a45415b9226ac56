// `!tbaa` access tags. In the newer format a type starts with its parent and size, and each field has a size.
import { firstIndexWhere } from "../../../support/binary-search.ts";
import type { ConstantInt } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { MetadataNode } from "../../ir/metadata.ts";
import type { Verifier } from "../verifier.ts";
import { check } from "../violation.ts";

export interface AccessField {
  readonly type: MetadataNode;
  readonly offset: ConstantInt;
}

/** The last way down from a type that was found good. */
export interface AccessRoute {
  readonly offset: bigint;
  readonly bits: number;
  /** The access type, unless that lay above. */
  readonly meets: MetadataNode | undefined;
}

function isRoot(type: MetadataNode): boolean {
  return type.operands.length < 2;
}

/** Whether it is a name and a parent, as are all its ancestors up to a root. */
function isScalarNode({ scalarAccessTypes }: Verifier, start: MetadataNode): boolean {
  const chain = new Set([start]);
  let isScalar = false;
  for (const type of chain) {
    const [count, parent] = [type.operands.length, type.nodeAt(1)];
    const hasNoOffset = count === 2 || (count === 3 && type.integerAt(2) === 0n);
    if (!parent || type.stringAt(0) === undefined || !hasNoOffset) break;
    const known = isRoot(parent) || scalarAccessTypes.get(parent);
    if (known === undefined) chain.add(parent);
    else isScalar = known;
  }
  for (const member of chain) scalarAccessTypes.set(member, isScalar);
  return isScalar;
}

function fieldsOf(access: Instruction | undefined, type: MetadataNode, isNewer: boolean): AccessField[] {
  const count = type.operands.length;
  if (isNewer) {
    check(
      count % 3 === 0,
      "Access tag nodes must have the number of operands that is a multiple of 3!",
      type,
    );
    check(type.integerAt(1) !== undefined, "Type size nodes must be constants!", access, type);
  } else {
    check(count % 2 === 1, "Struct tag nodes must have an odd number of operands!", type);
    check(type.stringAt(0) !== undefined, "Struct tag nodes have a string as their first operand", type);
  }
  const fields: AccessField[] = [];
  for (let index = isNewer ? 3 : 1; index < count; index += isNewer ? 3 : 2) {
    const [member, offset, previous] = [
      type.nodeAt(index),
      type.constantAt(index + 1),
      fields.at(-1)?.offset,
    ];
    check(member, "Incorrect field entry in struct type node!", access, type);
    check(offset?.kind === "int", "Offset entries must be constants!", access, type);
    check(
      !previous || previous.type === offset.type,
      "Bitwidth between the offsets and struct type entries must match",
      access,
      type,
    );
    check(!previous || previous.value <= offset.value, "Offsets must be increasing!", access, type);
    check(
      !isNewer || type.integerAt(index + 2) !== undefined,
      "Member size entries must be constants!",
      access,
      type,
    );
    fields.push({ type: member, offset });
  }
  return fields;
}

/** Follows the offset from the base type down through the fields, where it must meet the access type. */
function checkAccessPath(
  verifier: Verifier,
  access: Instruction | undefined,
  tag: MetadataNode,
  start: ConstantInt,
  isNewer: boolean,
): void {
  const path = new Map<MetadataNode, AccessRoute>();
  const { bits } = start.type;
  let isMet = false;
  // A known route may lead back to a type of this path only if that is on a known route too.
  let isUntrodden = true;
  const accessed = tag.nodeAt(1);
  let offset = start.value;
  for (let type = tag.nodeAt(0); type && !isRoot(type);) {
    check(!path.has(type), "Cycle detected in struct path", access, tag);
    path.set(type, { offset, bits, meets: isMet ? undefined : accessed });
    isMet ||= type === accessed;
    const scalar = isScalarNode(verifier, type);
    const route = verifier.accessRoutes.get(type);
    const isKnown = route?.offset === offset && route.bits === bits && (scalar || isUntrodden);
    if (isKnown && (route.meets === accessed || (isMet && scalar))) {
      isMet = true;
      break;
    }
    isUntrodden &&= !route;
    const fields: readonly AccessField[] =
      verifier.accessTypeFields.get(type) ??
      (type.operands.length === 2 && scalar ? [] : fieldsOf(access, type, isNewer));
    verifier.accessTypeFields.set(type, fields);
    if (scalar || type === accessed)
      check(offset === 0n, "Offset not zero at the point of scalar access", access, tag, offset);
    check(
      fields.length === 0 || fields[0].offset.type === start.type,
      "Access bit-width not the same as description bit-width",
      access,
      tag,
      fields[0]?.offset.type.bits,
      start.type.bits,
    );
    if (isNewer && type === accessed) break;
    const field: AccessField | undefined =
      fields[firstIndexWhere(fields, (candidate) => candidate.offset.value > offset) - 1];
    check(
      field || fields.length === 0,
      "Could not find TBAA parent in struct type node",
      access,
      type,
      offset,
    );
    offset -= field?.offset.value ?? 0n;
    type = field?.type ?? type.nodeAt(isNewer ? 0 : 1);
  }
  check(isMet, "Did not see access type in access path!", access, tag);
  for (const [type, route] of path) verifier.accessRoutes.set(type, route);
}

/** `access` is the instruction that has the tag, if any has. */
export function checkAccessTag(verifier: Verifier, access: Instruction | undefined, tag: MetadataNode): void {
  const count = tag.operands.length;
  check(count > 0, "TBAA metadata cannot have 0 operands", access, tag);
  const [base, accessed, offset] = [tag.nodeAt(0), tag.nodeAt(1), tag.constantAt(2)];
  check(base && count >= 3, "Old-style TBAA is no longer allowed, use struct-path TBAA instead", access);
  const isNewer = accessed !== undefined && accessed.operands.length >= 3 && accessed.nodeAt(0) !== undefined;
  if (isNewer) {
    check(count === 4 || count === 5, "Access tag metadata must have either 4 or 5 operands", access, tag);
    check(tag.integerAt(3) !== undefined, "Access size field must be a constant", access, tag);
  } else check(count < 5, "Struct tag metadata must have either 3 or 4 operands", access, tag);
  if (count === (isNewer ? 5 : 4)) {
    const immutable = tag.integerAt(count - 1);
    check(immutable !== undefined, "Immutability tag on struct tag metadata must be a constant", access, tag);
    check(immutable <= 1n, "Immutability part of the struct tag metadata must be either 0 or 1", access, tag);
  }
  check(
    accessed,
    "Malformed struct tag metadata: base and access-type should be non-null and point to Metadata nodes",
    access,
    tag,
    base,
  );
  check(
    isNewer || isScalarNode(verifier, accessed),
    "Access type node must be a valid scalar type",
    access,
    tag,
    accessed,
  );
  check(offset?.kind === "int", "Offset must be constant integer", access, tag);
  checkAccessPath(verifier, access, tag, offset, isNewer);
}

const accessKinds = new Set(["load", "store", "call", "va_arg", "atomicrmw", "cmpxchg"]);

export function checkTaggedAccess(access: Instruction, tag: MetadataNode, verifier: Verifier): void {
  check(accessKinds.has(access.kind), "This instruction shall not have a TBAA access tag!", access);
  if (verifier.isNewTo(checkAccessTag, tag)) checkAccessTag(verifier, access, tag);
}
