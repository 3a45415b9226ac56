import type { Tool } from "../../support/tool.ts";

const newline = 0x0a;

/** LLVM's `count`: succeeds when standard input has exactly the given number of lines. */
export const countTool: Tool = async ({ name, args, stdin, stderr }) => {
  if (args.length !== 1) {
    stderr.write(`usage: ${name} <expected line count>\n`);
    return 2;
  }
  if (!/^\s*[+-]?\d+$/.test(args[0])) {
    stderr.write(`${name}: invalid count argument '${args[0]}'\n`);
    return 2;
  }
  const expected = BigInt.asUintN(64, BigInt(args[0]));
  let found = 0;
  for await (const chunk of stdin) {
    for (let at = chunk.indexOf(newline); at >= 0; at = chunk.indexOf(newline, at + 1)) found++;
  }
  if (BigInt(found) === expected) return 0;
  stderr.write(`Expected ${expected} lines, got ${found}.\n`);
  return 1;
};
