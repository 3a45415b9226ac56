// Writes compiler/ir/dwarf-names.json, the DWARF constants that debug info names, from LLVM's headers.
import { readFileSync, writeFileSync } from "node:fs";
import { packagePath } from "../support/package-path.ts";

const headers = `${process.env.LLVM_INCLUDE ?? "/usr/include/llvm-22"}/llvm/BinaryFormat`;
const text = readFileSync(`${headers}/Dwarf.def`, "utf8") + readFileSync(`${headers}/Dwarf.h`, "utf8");

function family(name: string): Record<string, number> {
  const listed = [...text.matchAll(new RegExp(`^HANDLE_${name}\\((0x\\w+),\\s*(\\w+)`, "gm"))];
  const declared = [...text.matchAll(new RegExp(`^ +${name}_(\\w+) = (0x\\w+)`, "gm"))];
  const rows = [
    ...listed.map(([, code, word]) => [word, code]),
    ...declared.map(([, word, code]) => [word, code]),
  ];
  return Object.fromEntries(
    rows
      .filter(([word]) => !/user|vendor_base/.test(word) || word === "LLVM_user")
      .map(([word, code]) => [word, Number(code)]),
  );
}

const families = ["TAG", "OP", "LANG", "LNAME", "ATE", "VIRTUALITY", "CC", "MACINFO", "APPLE_ENUM_KIND"];
const table = Object.fromEntries(families.map((name) => [`DW_${name}_`, family(`DW_${name}`)]));
writeFileSync(packagePath("compiler/ir/dwarf-names.json"), `${JSON.stringify(table, undefined, 2)}\n`);
