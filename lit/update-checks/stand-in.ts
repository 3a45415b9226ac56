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
import { basename, dirname, join } from "node:path";
import { encodeText, toBytes, type ByteString } from "../../support/bytes.ts";
import { isSystemError } from "../../support/system-error.ts";
import type { TestFile } from "./test-file.ts";

/** Of a folder with more entries, only those that the test mentions are linked, so a suite takes linear time. */
const mostLinks = 200;

function neighboursOf(path: string, content: ByteString): string[] {
  let names: string[];
  try {
    names = readdirSync(dirname(path)).filter((name) => name !== basename(path));
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
  if (names.length <= mostLinks) return names;
  const stemsIn = (text: ByteString): string[] => text.match(/[\w\x80-\xff-]+/g) ?? [];
  const mentioned = new Set(stemsIn(content));
  return names.filter((name) => mentioned.has(stemsIn(encodeText(name))[0]));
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
    writeFileSync(root + path, toBytes(content), { mode: 0o700 });
    for (let entry = path; entry !== dirname(entry); entry = dirname(entry)) {
      for (const name of neighboursOf(entry, content)) {
        const neighbour = join(dirname(entry), name);
        symlinkSync(neighbour, root + neighbour);
      }
    }
    return await use(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
