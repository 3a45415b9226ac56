import type { ByteString } from "../../support/bytes.ts";
import { readBytes } from "../script/read-test.ts";
import { ScriptError } from "../script/script-error.ts";

/** Undefined for a file that cannot be read, which running the test reports. */
export function readTest(path: string): ByteString | undefined {
  try {
    return readBytes(path).toString("latin1");
  } catch (error) {
    if (error instanceof ScriptError) return undefined;
    throw error;
  }
}
