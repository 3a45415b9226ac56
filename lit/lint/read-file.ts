import type { ByteString } from "../../support/bytes.ts";
import { readBytes } from "../script/read-test.ts";
import { ScriptError } from "../script/script-error.ts";

const largestFile = 256 * 1024 * 1024;

/** Undefined for a file that is too large, or that cannot be read, which running the test reports. */
export function readTest(path: string): ByteString | undefined {
  try {
    const bytes = readBytes(path);
    return bytes.length > largestFile ? undefined : bytes.toString("latin1");
  } catch (error) {
    if (error instanceof ScriptError) return undefined;
    throw error;
  }
}
