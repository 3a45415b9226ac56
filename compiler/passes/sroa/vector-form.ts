// Whether a partition can live in one vector register, with each access taking whole lanes.
import { accessedType, isLifetimeMarker } from "../../analysis/effects.ts";
import type { Type, VectorType } from "../../ir/types.ts";
import type { Agenda } from "./agenda.ts";
import { coincide, overlapOf, sizeOf, type Partition } from "./partitions.ts";
import { isVolatile, memoryOperation, type Slice } from "./slices.ts";
import { isReinterpretable, laneType } from "./values.ts";

/** Back ends cannot handle longer vectors. */
const maxLanes = 0xffff;

function takesWholeLanes(slice: Slice, partition: Partition, vector: VectorType, agenda: Agenda): boolean {
  const laneSize = agenda.layout.sizeInBits(vector.element) / 8;
  const part = overlapOf(slice, partition);
  const [first, last] = [part.start, part.end].map((offset) => (offset - partition.start) / laneSize);
  if (!Number.isInteger(first) || !Number.isInteger(last) || last > vector.length) return false;

  const { user } = slice;
  if (memoryOperation(user)) return slice.splittable && !isVolatile(user);
  const accessed = accessedType(user);
  if (!accessed) return isLifetimeMarker(user);
  const type = coincide(part, slice) ? accessed : vector.context.integer(8 * sizeOf(part));
  return !isVolatile(user) && isReinterpretable(laneType(vector, last - first), type, agenda);
}

/** The vectors that are worth trying, best first. */
function shortlist(vectors: readonly VectorType[], { layout }: Agenda): VectorType[] {
  const distinct = [...new Set(vectors)];
  if (distinct.length === 1) return distinct;
  const ofPointers = distinct.filter(({ element }) => element.kind === "pointer");
  if (ofPointers.length > 0) return ofPointers.length === 1 ? ofPointers : [];
  const ofIntegers = distinct.map(({ context, element, length }) =>
    context.vector(context.integer(layout.sizeInBits(element)), length),
  );
  return [...new Set(ofIntegers)].sort((a, b) => a.length - b.length);
}

/** The same bits as a vector of each scalar that is accessed. */
function regroupings(
  vectors: readonly VectorType[],
  scalars: readonly Type[],
  { layout }: Agenda,
): VectorType[] {
  const total = layout.sizeInBits(vectors[0]);
  return scalars.flatMap((scalar) => {
    const bits = layout.sizeInBits(scalar);
    const isNew = vectors.some(({ element }) => layout.sizeInBits(element) !== bits);
    return isNew && bits < total && total % bits === 0 ? [scalar.context.vector(scalar, total / bits)] : [];
  });
}

export function vectorFormOf(partition: Partition, agenda: Agenda): VectorType | undefined {
  const { layout } = agenda;
  const { slices, tails } = partition;
  const vectors = [
    ...new Set(slices.map((slice) => (coincide(slice, partition) ? accessedType(slice.user) : undefined))),
  ]
    .filter((type) => type?.kind === "vector")
    .filter(({ scalable }) => !scalable);
  if (
    vectors.length === 0 ||
    vectors.some((vector) => layout.sizeInBits(vector) !== layout.sizeInBits(vectors[0]))
  )
    return undefined;

  const fits = (vector: VectorType): boolean =>
    vector.length <= maxLanes &&
    layout.sizeInBits(vector.element) % 8 === 0 &&
    [...slices, ...tails].every((slice) => takesWholeLanes(slice, partition, vector, agenda));
  const accessed = [...new Set(slices.map(({ user }) => accessedType(user)))].filter(
    (type) => type !== undefined,
  );
  const numbers = accessed.filter(({ kind }) => kind === "integer" || kind === "float");
  const pointers = accessed.filter(({ kind }) => kind === "pointer");
  return (
    shortlist([...vectors, ...regroupings(vectors, numbers, agenda)], agenda).find(fits) ??
    shortlist(regroupings(vectors, pointers, agenda), agenda).find(fits)
  );
}
