// The type that a partition gets, and how accesses to parts of it are carried out.
import { accessedType, isLifetimeMarker } from "../../analysis/effects.ts";
import { isScalable, type IntegerType, type Type, type VectorType } from "../../ir/types.ts";
import type { Agenda } from "./agenda.ts";
import { memberTypeAt } from "./member-types.ts";
import { coincide, sizeOf, type Partition } from "./partitions.ts";
import { isVolatile, memoryOperation, type Slice } from "./slices.ts";
import { isReinterpretable } from "./values.ts";
import { vectorFormOf } from "./vector-form.ts";

export interface Form {
  readonly type: Type;
  /** Parts are lanes of this vector, which is `type`. */
  readonly vector?: VectorType;
  /** Parts are bit fields of this integer, which `type` can be read as. */
  readonly integer?: IntegerType;
}

const maxIntegerBits = 1 << 23;

/** The form in which parts are shifted and masked. It is worth having only if something uses the whole. */
function bitFieldForm(partition: Partition, type: Type | undefined, agenda: Agenda): Form | undefined {
  const bits = type ? agenda.layout.sizeInBits(type) : 0;
  if (!type || bits === 0 || bits > maxIntegerBits || bits % 8 !== 0) return undefined;
  const integer = type.context.integer(bits);
  if (!isReinterpretable(type, integer, agenda)) return undefined;

  const whole = { start: partition.start, end: partition.start + bits / 8 };
  const fits = (slice: Slice): boolean => {
    const { user } = slice;
    if (isLifetimeMarker(user)) return true;
    if (slice.end > whole.end) return false;
    if (memoryOperation(user)) return slice.splittable && !isVolatile(user);
    const accessed = accessedType(user);
    if (!accessed || isVolatile(user) || isScalable(accessed) || slice.start < whole.start) return false;
    if (accessed.kind === "integer") return accessed.bits <= bits && accessed.bits % 8 === 0;
    return coincide(slice, whole) && isReinterpretable(type, accessed, agenda);
  };
  const usesWhole = (slice: Slice): boolean =>
    coincide(slice, whole) && (accessedType(slice.user)?.kind ?? "vector") !== "vector";
  const pays =
    partition.slices.length === 0 ? agenda.layout.isLegalInteger(bits) : partition.slices.some(usesWhole);
  return pays && partition.slices.every(fits) && partition.tails.every(fits) ? { type, integer } : undefined;
}

/** What the accesses to the whole partition agree on, and an integer among them. */
function typesOfAccesses({ slices, end }: Partition): { agreed?: Type; integer?: Type } {
  const types = slices
    .filter((slice) => slice.user.kind !== "call" && coincide(slice, { start: slices[0].start, end }))
    .map(({ user }) => accessedType(user))
    .filter((type) => type?.kind !== "integer" || type.bits === 8 * (end - slices[0].start));
  return {
    agreed: new Set(types).size === 1 ? types[0] : undefined,
    integer: types.find((type) => type?.kind === "integer"),
  };
}

export function chooseForm(partition: Partition, allocated: Type, agenda: Agenda): Form {
  const { layout } = agenda;
  const { context } = allocated;
  const size = sizeOf(partition);
  const vector = vectorFormOf(partition, agenda);
  const lanes = vector && { type: vector, vector };
  if (lanes && vector.element.kind === "float" && vector.length > 1) return lanes;

  const ifLargeEnough = (type?: Type): Type | undefined =>
    type && !isScalable(type) && layout.allocSize(type) >= size ? type : undefined;
  const accesses = typesOfAccesses(partition);
  const [agreed, integer] = [ifLargeEnough(accesses.agreed), ifLargeEnough(accesses.integer)];
  if (agreed) return lanes ?? bitFieldForm(partition, agreed, agenda) ?? { type: agreed };

  const native = layout.isLegalInteger(8 * size) ? context.integer(8 * size) : undefined;
  const member = memberTypeAt(allocated, partition.start, size, layout);
  if (!member) return { type: integer ?? native ?? context.array(context.i8, size) };
  const type = member.kind === "array" && member.element.kind === "integer" ? (native ?? member) : member;
  return (
    bitFieldForm(partition, type, agenda) ?? lanes ?? bitFieldForm(partition, integer, agenda) ?? { type }
  );
}
