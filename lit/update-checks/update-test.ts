import { readFileSync } from "node:fs";
import { isUtf16, toBytes, type ByteString } from "../../support/bytes.ts";
import { writeFileAtomically } from "../../support/atomic-write.ts";
import { escapeRegex } from "../../support/escape-regex.ts";
import { linesWithEndings } from "../../support/lines.ts";
import { describeFailedCall, describeSystemError, isSystemError } from "../../support/system-error.ts";
import { sourcePath, type Test } from "../config/suite.ts";
import { prepareTest } from "../script/prepare.ts";
import { ScriptError } from "../script/script-error.ts";
import { formatDifferences } from "../shell/builtins/diff-format.ts";
import { anySuffix } from "./check-lines.ts";
import { FileUpdate } from "./file-update.ts";
import { modeOfGenerator, modes } from "./modes.ts";
import { forbidsGeneration, generatorOf } from "./note.ts";
import type { UpdateRequest, UpdateResult } from "./request.ts";
import { readRunLine } from "./run-lines.ts";
import { settledDraft } from "./settle.ts";
import { TestFile } from "./test-file.ts";
import { inTurn } from "./turn.ts";
import { UpdateError } from "./update-error.ts";

/** A file that was found in a folder is taken only if that can lose nothing. */
function reasonToSkipUnnamed(
  test: Test,
  { path, lines, content }: TestFile,
  request: UpdateRequest,
): string | undefined {
  // Its NOTE line cannot be seen, so the update must go on to its error.
  if (isUtf16(content)) return undefined;
  const isGenerated = generatorOf(lines) !== undefined;
  const script = prepareTest(test, { ignoreConditions: true, noExecute: isGenerated });
  if (script.kind === "decided") return isGenerated ? undefined : "its RUN lines cannot be read";
  if (script.expectedToFail) return "it is expected to fail";
  if (isGenerated) return undefined;
  const prefixes = script.lines.flatMap((line) => readRunLine(line, path, script.cwd).prefixes);
  if (prefixes.length === 0) return "no RUN line gives it to FileCheck";
  const hasChecks = new RegExp(`(${prefixes.map(escapeRegex).join("|")})${anySuffix}:`).test(content);
  return hasChecks && !request.mode && !request.forceUpdate ? "its checks are written out" : undefined;
}

function reasonToSkip({ lines }: TestFile, request: UpdateRequest): string | undefined {
  const generator = generatorOf(lines);
  if (forbidsGeneration(lines)) return "its first line forbids generated checks";
  if (generator === undefined) return request.updateOnly ? "its checks are not generated" : undefined;
  const own = modeOfGenerator(generator);
  const isForeign = !own || (request.mode !== undefined && own !== modes[request.mode]);
  return isForeign && !request.forceUpdate
    ? `its checks are from ${generator}; see --force-update`
    : undefined;
}

function replace(path: string, before: ByteString, after: ByteString): void {
  if (readFileSync(path, "latin1") !== before)
    throw new UpdateError("the file changed while its commands ran");
  try {
    writeFileAtomically(path, toBytes(after));
  } catch (error) {
    throw new UpdateError(`it cannot be replaced: ${describeSystemError(error)}`);
  }
}

function withEnding(line: ByteString): ByteString {
  return line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`;
}

function differences(before: ByteString, after: ByteString): ByteString {
  const [left, right] = [before, after].map((text) => ({
    name: "",
    lines: linesWithEndings(text).map(withEnding),
  }));
  return formatDifferences(left, right, { unified: true, context: 3 }).replace(/^.*\n.*\n/, "");
}

async function regenerate(test: Test, file: TestFile, request: UpdateRequest): Promise<UpdateResult> {
  const mode = request.mode ? modes[request.mode] : modeOfGenerator(generatorOf(file.lines) ?? "");
  const update = await FileUpdate.start(test, file, request, mode);
  const { content, warnings } = await settledDraft(update, file);
  if (content === file.content) return { status: "unchanged", warnings };

  if (!request.isDryRun) replace(file.path, file.content, content);
  return {
    status: "changed",
    warnings,
    diff: request.wantsDiff ? differences(file.content, content) : undefined,
  };
}

function isUnsupported(test: Test): boolean {
  const script = prepareTest(test, { noExecute: true });
  return script.kind === "decided" && script.code === "UNSUPPORTED";
}

/** Gives a test new checks, or leaves it as it is and says why. */
export async function updateTest(
  test: Test,
  request: UpdateRequest,
  { isNamed = true, isDuringRun = false } = {},
): Promise<UpdateResult> {
  try {
    return await inTurn(test, { isDuringRun }, async () => {
      const file = new TestFile(sourcePath(test));
      const reason =
        reasonToSkip(file, request) ?? (isNamed ? undefined : reasonToSkipUnnamed(test, file, request));
      return reason ? { status: "skipped", reason } : regenerate(test, file, request);
    });
  } catch (error) {
    if (isSystemError(error)) return { status: "failed", reason: describeFailedCall(error) };
    if (!(error instanceof UpdateError || error instanceof ScriptError)) throw error;
    if (!isNamed && isUnsupported(test)) return { status: "skipped", reason: "it is unsupported here" };
    return { status: "failed", reason: error.message, line: error.line };
  }
}
