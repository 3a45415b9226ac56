import type { ByteString } from "../../support/bytes.ts";
import { readBytes } from "../script/read-test.ts";
import { ScriptError } from "../script/script-error.ts";

/** Undefined for what cannot be read, or is no regular file. Running the test reports that. */
export function readTest(path: string): ByteString | undefined {
  try {
    return readBytes(path).toString("latin1");
  } catch (error) {
    if (error instanceof ScriptError) return undefined;
    throw error;
  }
}
