import type { Tool } from "../../support/tool.ts";

/** Makes a tool of an existing command's `main`. */
export function toolFromMain(_main: (args: string[]) => unknown): Tool {
  throw new Error("the adapter is not written yet");
}
