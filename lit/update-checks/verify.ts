import { renderReport } from "../../filecheck/report/llvm-report.ts";
import { compare, prepare } from "../../filecheck/run.ts";
import { decodeText, encodeText, toBytes, type ByteString } from "../../support/bytes.ts";
import type { CheckRun } from "./capture.ts";
import type { CheckLines } from "./check-lines.ts";
import { obeyedKeyword } from "./escapes.ts";
import { UpdateError } from "./update-error.ts";

const longestReport = 12;

/** FileCheck passes such a check, as `[[RUN:%.*]]`, but the test does not. */
export function findObeyedCheck(content: ByteString, checks: CheckLines): UpdateError | undefined {
  for (const { 0: keyword, index } of content.matchAll(new RegExp(obeyedKeyword, "g"))) {
    const start = content.slice(content.lastIndexOf("\n", index) + 1, index + keyword.length);
    if (checks.has(start))
      return new UpdateError(`a new check would hold '${keyword}', which the runner obeys`);
  }
  return undefined;
}

/** The error of the first run that would fail if the test had this content. */
export function findFailure(
  content: ByteString,
  path: string,
  runs: readonly CheckRun[],
): UpdateError | undefined {
  const bytes = toBytes(content);
  for (const { settings, input, lineNumber } of runs) {
    const prepared = prepare({ name: encodeText(`${path} (new)`), read: () => bytes }, settings);
    const result =
      "exitCode" in prepared ? prepared : compare(prepared, { name: "<stdin>", read: () => input });
    if (result.exitCode === 0) continue;
    const report = decodeText(renderReport(result, { dump: "never", colored: false }).join(""));
    const beginning = report.trimEnd().split("\n").slice(0, longestReport).join("\n");
    return new UpdateError(`the new checks would fail for this RUN line\n${beginning}`, lineNumber);
  }
  return undefined;
}
