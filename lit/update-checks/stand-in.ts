// Lets a test's commands read a draft of the test while the user's file stays as it is.
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { encodeText, toBytes, type ByteString } from "../../support/bytes.ts";
import { groupBy } from "../../support/group-by.ts";
import { describeSystemError, isSystemError } from "../../support/system-error.ts";
import { temporaryFolderError } from "../run/run-error.ts";
import type { TestFile } from "./test-file.ts";
import { UpdateError } from "./update-error.ts";

/** Of a folder with more entries, only those that the test mentions are linked, so a suite takes linear time. */
const mostLinks = 200;

/** The entries of each such folder, by their first words. Listing one for each of its tests would not be linear. */
const largeFolders = new Map<string, ReadonlyMap<string, readonly string[]>>();

function wordsIn(text: ByteString): string[] {
  return text.match(/[\w\x80-\xff-]+/g) ?? [];
}

function entriesToLink(folder: string, content: ByteString): string[] {
  let byWord = largeFolders.get(folder);
  if (!byWord) {
    const names = listFolder(folder);
    if (names.length <= mostLinks) return names;
    largeFolders.set(folder, (byWord = groupBy(names, (name) => wordsIn(encodeText(name))[0])));
  }
  return [...new Set(wordsIn(content))].flatMap((word) => byWord.get(word) ?? []);
}

/** Nothing, for a folder that may be entered but not read. */
function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
}

function writeDraft(path: string, content: ByteString): void {
  try {
    writeFileSync(path, toBytes(content), { mode: 0o700 });
  } catch (error) {
    throw new UpdateError(temporaryFolderError(describeSystemError(error)).message);
  }
}

/**
 * Calls `use` with a folder that has the file under its whole path. Links to the neighbours of the
 * real one surround it, so that a tool still finds what the test includes or imports.
 */
export async function withStandIn<Result>(
  { path, content }: TestFile,
  scratch: string,
  use: (root: string) => Promise<Result>,
): Promise<Result> {
  const root = mkdtempSync(join(realpathSync(scratch), "draft-"));
  try {
    mkdirSync(root + dirname(path), { recursive: true });
    writeDraft(root + path, content);
    for (let entry = path; entry !== dirname(entry); entry = dirname(entry)) {
      for (const name of entriesToLink(dirname(entry), content)) {
        const neighbour = join(dirname(entry), name);
        if (neighbour !== entry) symlinkSync(neighbour, root + neighbour);
      }
    }
    return await use(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
