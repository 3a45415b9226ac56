// Node keeps no bytecode for ES modules, and esbuild splits code into chunks only for those. So its chunks are
// rewritten. They are regular: no cycles, no variable that changes after its export, one list of exports at the end.
import { parse, type ImportSpecifier } from "es-module-lexer/js";

const staticImport = -1;
const importMeta = -2;

function requireStatement(statement: string, specifier: string): string {
  const required = `require(${JSON.stringify(specifier)})`;
  const clause = /^import (.*) from /s.exec(statement)?.[1];
  if (clause === undefined) return required;
  if (/^\{[^}]*\}$/.test(clause)) return `const ${clause.replaceAll(" as ", ": ")} = ${required}`;
  if (/^\w+$/.test(clause)) return `const ${clause} = ${required}`;
  throw new Error(`import either names or the default, not as in: ${statement}`);
}

/** Replaces one import, or one use of `import.meta`. */
function withoutImport(
  code: string,
  { n: specifier = "", ss: start, se: end, d: kind }: ImportSpecifier,
): string {
  const replace = (until: number, text: string): string => code.slice(0, start) + text + code.slice(until);
  if (kind === staticImport) return replace(end, requireStatement(code.slice(start, end), specifier));
  if (kind === importMeta) return replace(end, "({ filename: __filename, dirname: __dirname })");
  return replace(start + "import".length, `require("./loader.js").loadLater`);
}

function withoutImports(code: string): string {
  return parse(code)[0].reduceRight(withoutImport, code);
}

export function asCommonJsModule(code: string): string {
  const exports = parse(code)[1].map(({ n: name, ln: local }) => `${name}: ${local}`);
  const body = exports.length > 0 ? code.slice(0, code.lastIndexOf("export {")) : code;
  return `"use strict";\n${withoutImports(body)}module.exports = { ${exports.join(", ")} };\n`;
}

/** The module exports the whole program as a function, so that it can still await at its top level. */
export function asCommonJsProgram(code: string): string {
  return `"use strict";\nmodule.exports = async () => {\n${withoutImports(code.replace(/^#!.*/, ""))}};\n`;
}
