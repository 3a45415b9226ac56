import { closeSync, openSync, readSync, statSync } from "node:fs";
import { isSystemError } from "../../support/system-error.ts";
import { pathUnder, type TestConfig } from "../config/suite.ts";

/** In UTF-16 and UTF-32 too. Such a test cannot run, and must say so. */
const keyword = /R\0{0,3}U\0{0,3}N\0{0,3}:/;
const longestKeyword = 13;
/** Programs and archives have these early on. Text has none, in any encoding. */
const binaryMark = "\0".repeat(6);
const chunk = Buffer.allocUnsafeSlow(64 * 1024);

/** Whether a file that was met in a folder is a test. */
export function isTestFile(folder: string, name: string, config: TestConfig): boolean {
  if (name.startsWith(".") || config.excludes.includes(name)) return false;
  return config.suffixes?.some((suffix) => name.endsWith(suffix)) ?? hasRunLine(pathUnder(folder, name));
}

function hasRunLine(path: string): boolean {
  let descriptor;
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    descriptor = openSync(path, "r");
    return findKeyword(descriptor);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    // It may be a test, and running it reports why it cannot be read.
    return error.code !== "ELOOP";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Gives up at binary data, so that a program which holds the keyword is no test. */
function findKeyword(descriptor: number): boolean {
  for (let position = 0; ; position += chunk.length - longestKeyword) {
    const text = chunk.toString("latin1", 0, readSync(descriptor, chunk, 0, chunk.length, position));
    const found = text.search(keyword);
    const binary = text.indexOf(binaryMark);
    if (found >= 0 || binary >= 0) return found >= 0 && (binary < 0 || found < binary);
    if (text.length < chunk.length) return false;
  }
}
