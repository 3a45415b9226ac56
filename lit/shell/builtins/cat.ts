import { readFileSync } from "node:fs";
import { toByteString } from "../../../support/bytes.ts";
import { namesStandardInput, pathFrom } from "../../../support/tool-files.ts";
import { describeAsPython, needsStreaming, parseOptions, type Builtin } from "./builtin.ts";

function showNonPrinting(data: Uint8Array): string {
  return toByteString(data).replace(/[^\t\n -~]/g, (character) => {
    const byte = character.charCodeAt(0);
    const low = byte & 0x7f;
    const shown =
      low < 0x20 || low === 0x7f ? `^${String.fromCharCode(low ^ 0x40)}` : String.fromCharCode(low);
    return byte === low ? shown : `M-${shown}`;
  });
}

export const cat: Builtin = ({ args, state }) => {
  const parsed = parseOptions(args, { "show-nonprinting": { type: "boolean", short: "v" } });
  if (!parsed) return undefined;
  const names = parsed.positionals.length > 0 ? parsed.positionals : ["-"];
  if (names.some((name) => needsStreaming(name, state.cwd))) return undefined;

  return async ({ cwd, stdin, stdout, stderr }) => {
    for (const name of names) {
      try {
        for await (const chunk of namesStandardInput(name) ? stdin : [readFileSync(pathFrom(cwd, name))]) {
          stdout.write(parsed.values["show-nonprinting"] ? showNonPrinting(chunk) : chunk);
          await stdout.drained?.();
        }
      } catch (error) {
        stderr.write(describeAsPython(error, name));
        return 1;
      }
    }
    return 0;
  };
};
