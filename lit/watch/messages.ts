// What the watcher and the process that makes one run say to each other.
import type { Plan } from "./plan.ts";

/** Without a plan, the tests could not be found, and the run says why. */
export interface Planned {
  readonly kind: "planned";
  readonly plan?: Plan;
  /** What the configurations import. */
  readonly modules: readonly string[];
}

export interface Tested {
  readonly kind: "tested";
  readonly name: string;
  readonly hasFailed: boolean;
}

/** The answer to `Planned`. */
export interface Selection {
  readonly names: readonly string[];
  /** These run first. */
  readonly failing: readonly string[];
}
