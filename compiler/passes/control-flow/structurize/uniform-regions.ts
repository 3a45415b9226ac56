// A region whose branches send all of a GPU's lanes the same way can keep its shape.
import { partsOfRegion, type Region } from "../../../analysis/regions.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { metadataNode } from "../../../ir/metadata.ts";
import { divergenceIn } from "../../../targets/amdgpu/passes/divergence.ts";
import type { TargetInfo } from "../../../targets/target-info.ts";
import { UnsupportedError } from "../../pass.ts";

/**
 * Gives a function that marks a region and returns true if it can stay. It is to meet inner regions first.
 * If `relaxed`, one uniform branch may choose between subregions that are not uniform.
 */
export function uniformRegionMarker(
  fn: IrFunction,
  target: TargetInfo,
  relaxed: boolean,
): (region: Region) => boolean {
  if (target.isNvptx) throw new UnsupportedError("finding the uniform regions of NVPTX code");
  const isDivergent = target.isAmdgpu ? divergenceIn(fn) : () => false;
  const whollyUniform = new Set<Region>();
  return (region) => {
    const branches = [...partsOfRegion(region)].flatMap(([block, child]) => (child ? [] : block.terminator));
    const choices = branches.filter(({ successors }) => successors.length > 1);
    if (choices.some(isDivergent)) return false;
    if (region.children.every((child) => whollyUniform.has(child))) whollyUniform.add(region);
    else if (!relaxed || choices.length > 1) return false;
    for (const branch of branches) branch.setMetadata("structurizecfg.uniform", metadataNode(fn.context, []));
    return true;
  };
}
