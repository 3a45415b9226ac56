export interface Semantics {
  readonly isSequential: boolean;
  readonly acquires: boolean;
  readonly releases: boolean;
}

/** What an operation with any of these orderings must do. */
export function semanticsOf(...orderings: (string | undefined)[]): Semantics {
  const isSequential = orderings.includes("seq_cst");
  const doesBoth = isSequential || orderings.includes("acq_rel");
  return {
    isSequential,
    acquires: doesBoth || orderings.includes("acquire"),
    releases: doesBoth || orderings.includes("release"),
  };
}
