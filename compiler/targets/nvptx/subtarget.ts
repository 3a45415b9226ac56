import { FatalError, type Compilation } from "../../codegen/backend.ts";
import { UnsupportedError } from "../../passes/pass.ts";
import { firstPtxVersions, ptxVersions } from "./processors.ts";

export const Space = {
  generic: 0,
  global: 1,
  shared: 3,
  const: 4,
  local: 5,
  tensor: 6,
  cluster: 7,
  param: 101,
} as const;

export const spaceNames: Readonly<Record<number, string | undefined>> = {
  1: "global",
  3: "shared",
  4: "const",
  5: "local",
  7: "shared::cluster",
  101: "param",
};

export const versionText = (ptx: number): string => (ptx / 10).toFixed(1);

/** The processor and the version of PTX. As in LLVM, only the command line chooses them. */
export class Subtarget {
  /** Such as `90a`. */
  readonly processor: string;
  readonly sm: number;
  /** Times ten. */
  readonly ptx: number;
  readonly isOpenCl: boolean;
  /** Counts the module's calls, whose labels must differ. */
  calls = 0;

  constructor({ options: { mcpu, mattr }, module, report }: Compilation) {
    this.processor = mcpu ? mcpu.replace(/^sm_/, "") : "30";
    const first = firstPtxVersions[this.processor];
    if (first === undefined || (mcpu && !mcpu.startsWith("sm_")))
      throw new UnsupportedError(`the processor '${mcpu}'`);
    this.sm = Number.parseInt(this.processor);
    const asked = mattr
      .map((feature) => Number(/^\+ptx(\d+)$/.exec(feature)?.[1]))
      .filter((ptx) => ptxVersions.includes(ptx));
    for (const feature of mattr) {
      const isKnown =
        ptxVersions.includes(Number(feature.slice("+ptx".length))) ||
        feature.slice("+sm_".length) in firstPtxVersions;
      if (!isKnown) report(`'${feature}' is not a recognized feature for this target (ignoring feature)\n`);
    }
    this.ptx = asked.length > 0 ? Math.max(...asked) : first;
    this.isOpenCl = module.triple.includes("nvcl");
    if (this.ptx >= first) return;
    const advice = `Either remove the PTX version to use the default, or increase it to at least ${versionText(first)}.`;
    throw new FatalError(
      `PTX version ${versionText(this.ptx)} does not support target '${mcpu}'. Minimum required PTX version is ${versionText(first)}. ${advice}`,
      false,
    );
  }

  has(sm: number, ptx = 0): boolean {
    return this.sm >= sm && this.ptx >= ptx;
  }

  /** Refuses what this subtarget is too old for. */
  require(sm: number, ptx: number, what: string, cause?: { readonly sourceOffset: number }): void {
    if (!this.has(sm, ptx))
      throw new UnsupportedError(`${what}, which needs sm_${sm} and PTX ${versionText(ptx)}`, cause);
  }

  get hasMemoryOrdering(): boolean {
    return this.has(70, 60);
  }
}

const subtargets = new WeakMap<Compilation, Subtarget>();

export function subtargetOf(compilation: Compilation): Subtarget {
  let subtarget = subtargets.get(compilation);
  if (!subtarget) subtargets.set(compilation, (subtarget = new Subtarget(compilation)));
  return subtarget;
}
