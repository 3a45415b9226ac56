import { isFailure, type TestResult } from "./result.ts";

/** The results that stand for a test in the summary: those of its parts, if it has any. */
export function expandParts(whole: TestResult): TestResult[] {
  const { parts, ...own } = whole;
  if (!parts) return [whole];
  const { test, timing = { start: 0, elapsed: 0, pid: 0 } } = whole;
  let { start } = timing;
  const results = parts.map(({ pathInSuite, caseName, elapsed, ...verdict }): TestResult => {
    start += elapsed;
    return {
      ...verdict,
      test: { ...test, name: `${test.suiteName} :: ${pathInSuite}`, pathInSuite, caseName },
      timing: { start: start - elapsed, elapsed, pid: timing.pid },
    };
  });
  // A program can fail though none of its cases does, as when a sanitizer reports a leak at its exit.
  return isFailure(whole) && !results.some(isFailure) ? [...results, own] : results;
}
