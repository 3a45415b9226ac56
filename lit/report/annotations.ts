import type { Annotation, Verdict } from "../run/result.ts";

/** In their order, so the first error is the one that the test failed for. */
export function annotationsOf({ annotations = [] }: Verdict, severity: Annotation["severity"]): Annotation[] {
  return annotations.filter((annotation) => annotation.severity === severity);
}
