import { encodeText, toBytes, type ByteString } from "../../../support/bytes.ts";
import { controlEscapes } from "../../script/python/pattern-tree.ts";
import type { Builtin } from "./builtin.ts";

const letterEscapes: Record<string, string> = { ...controlEscapes, "\\": "\\" };

/** lit's own `echo` reads Python's escapes, in which a number is a character and not a byte. */
function unescapeAsPython(text: string): string {
  const escape =
    /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(['"])|(.))/g;
  return text.replace(escape, (whole, octal?: string, hex?: string, mark?: string, letter = "") => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    if (hex) return String.fromCodePoint(Number.parseInt(hex.slice(1), 16));
    return mark ?? letterEscapes[letter] ?? whole;
  });
}

/** The program's escapes, in which `\c` ends the output. */
function unescapeAsProgram(text: ByteString): ByteString {
  const escape = /\\(?:(0[0-7]{0,3}|[1-7][0-7]{0,2})|x([\da-fA-F]{1,2})|(c[^]*)|(.))/g;
  return text.replace(escape, (whole, octal?: string, hex?: string, rest?: string, letter = "") => {
    if (octal) return String.fromCharCode(Number.parseInt(octal, 8) & 0xff);
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
    return rest ? "" : letter === "e" ? "\x1b" : (letterEscapes[letter] ?? whole);
  });
}

export const echo: Builtin = ({ args, standsAlone }) => {
  if (!standsAlone && args.length === 1 && (args[0] === "--help" || args[0] === "--version"))
    return undefined;
  const optionPattern = standsAlone ? /^-[en]$/ : /^-[enE]+$/;
  let optionCount = 0;
  while (optionCount < args.length && optionPattern.test(args[optionCount])) optionCount++;
  const options = args.slice(0, optionCount).join("");
  const text = args.slice(optionCount).join(" ");
  const ending = options.includes("n") ? "" : "\n";

  return ({ stdout }) => {
    if (options.lastIndexOf("e") <= options.lastIndexOf("E")) stdout.write(text + ending);
    else if (standsAlone) stdout.write(unescapeAsPython(text) + ending);
    else stdout.write(toBytes(unescapeAsProgram(encodeText(text) + ending)));
    return 0;
  };
};
