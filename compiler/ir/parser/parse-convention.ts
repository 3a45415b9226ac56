import { callingConventions } from "../calling-conventions.ts";
import type { Parser } from "./parser.ts";

const conventionNames = new Set(Object.values(callingConventions));

export function parseCallingConvention(parser: Parser): string {
  const { token } = parser;
  if (conventionNames.has(token)) {
    parser.advance();
    return token;
  }
  if (!token.startsWith("cc") && token !== "riscv_vls_cc") return "ccc";
  if (parser.accept("riscv_vls_cc")) {
    const name = `${token}(${parser.at("(") ? parser.parenthesized(() => parser.unsigned()) : 128})`;
    return conventionNames.has(name) ? name : parser.fail("unknown RISC-V ABI VLEN");
  }
  if (!/^cc\d*$/.test(token)) return "ccc";
  parser.advance();
  const number = token === "cc" ? parser.unsigned() : Number(token.slice(2));
  return callingConventions[number] ?? `cc${number}`;
}
