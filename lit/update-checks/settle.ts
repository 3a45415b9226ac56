// Writing checks moves a test's lines, which can change what its tools print, and so the checks.
import type { Draft, FileUpdate } from "./file-update.ts";
import type { TestFile } from "./test-file.ts";
import { UpdateError } from "./update-error.ts";

const mostRounds = 4;

/** Whether the checks follow from the test's content alone. */
async function isRepeatable(update: FileUpdate, file: TestFile, first: Draft): Promise<boolean> {
  return (await update.draftAfter(file.content)).content === first.content;
}

async function fixedPoint(update: FileUpdate, first: Draft): Promise<Draft> {
  let draft = first;
  for (let round = 0; round < mostRounds; round++) {
    const next = await update.draftAfter(draft.content);
    if (next.content === draft.content) return draft;
    draft = next;
  }
  throw new UpdateError("the output changes whenever the checks do, so they would fail");
}

/** Checks that pass once they are in the file, and that the next run would write again. */
export async function settledDraft(update: FileUpdate, file: TestFile): Promise<Draft> {
  const first = await update.verifiedDraft();
  if (first.content === file.content || !update.mayChangeOutput) return first;
  const second = await update.draftAfter(first.content);
  if (second.content === first.content) return first;
  if (await isRepeatable(update, file, first)) return fixedPoint(update, second);
  throw new UpdateError(
    "the output differs from run to run, or with the test's path, so the checks would fail; see --filter-out",
  );
}
