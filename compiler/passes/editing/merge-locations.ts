import type { Context } from "../../ir/context.ts";
import { debugNode, enclosingSubprogram, field, nodeField, numberField } from "../../ir/debug-info.ts";
import type { MetadataNode } from "../../ir/metadata.ts";

type Location = MetadataNode | undefined;

/** A node and those that its field leads to, one after another. */
function chainOf(start: MetadataNode | undefined, name: string): MetadataNode[] {
  const chain = new Set<MetadataNode>();
  for (
    let at = start;
    at && !chain.has(at);
    at = at.kind === "DISubprogram" ? undefined : nodeField(at, name)
  )
    chain.add(at);
  return [...chain];
}

/** Of two claims to be where a debugger stops for a source construct, the one of lower rank wins. */
function strongerAtom(a: MetadataNode, b: MetadataNode): { atomGroup?: number; atomRank?: number } {
  const atoms = [a, b].map((location) => ({
    atomGroup: numberField(location, "atomGroup"),
    atomRank: numberField(location, "atomRank"),
  }));
  const claims = atoms.filter(({ atomGroup }) => atomGroup > 0);
  return claims.sort((x, y) => x.atomRank - y.atomRank || x.atomGroup - y.atomGroup).at(0) ?? {};
}

/** For two locations in one function, as it is inlined at one place. */
function mergeWithinFunction(
  context: Context,
  a: MetadataNode,
  b: MetadataNode,
  inlinedAt: Location,
): Location {
  const [scopesOfA, scopesOfB] = [a, b].map((location) => chainOf(nodeField(location, "scope"), "scope"));
  const scope = scopesOfA.find((candidate) => scopesOfB.includes(candidate));
  const agree = (name: string): number =>
    numberField(a, name) === numberField(b, name) ? numberField(a, name) : 0;
  const inOneFile =
    scope && [scopesOfA[0], scopesOfB[0]].every((own) => field(own, "file") === field(scope, "file"));
  const line = inOneFile ? agree("line") : 0;
  const atom = line && field(a, "inlinedAt") === field(b, "inlinedAt") ? strongerAtom(a, b) : {};
  return (
    scope &&
    debugNode(context, "DILocation", { line, column: line && agree("column"), scope, inlinedAt, ...atom })
  );
}

/** The source location for one instruction that stands for two: what theirs have in common. */
export function mergedLocation(context: Context, a: Location, b: Location): Location {
  if (!a || !b || a === b) return a && b;
  const [callsOfA, callsOfB] = [a, b].map((location) => chainOf(location, "inlinedAt").reverse());
  let merged: Location;
  for (const [depth, own] of callsOfA.slice(0, callsOfB.length).entries()) {
    const inner = own === callsOfB[depth] ? own : mergeWithinFunction(context, own, callsOfB[depth], merged);
    if (!inner) break;
    merged = inner;
  }
  return merged ?? debugNode(context, "DILocation", { line: 0, scope: enclosingSubprogram(callsOfA[0]) });
}
