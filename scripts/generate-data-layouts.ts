// Writes compiler/targets/data-layouts.tsv by asking LLVM's opt about each architecture and its variants.
import { writeFileSync } from "node:fs";
import { execaSync } from "execa";
import { llvmTool } from "../bench/setup.ts";
import { defaultDataLayout, type LayoutTable } from "../compiler/targets/default-data-layout.ts";
import { architectures, normaliseTriple, parseTriple } from "../compiler/targets/triple.ts";
import { packagePath } from "../support/package-path.ts";

const desktop = [
  "darwin",
  "watchos",
  "macho",
  "windows",
  "windows-gnu",
  "windows-cygnus",
  "windows-itanium",
  "windows-elf",
  "coff",
];

/** The systems, environments and object formats that can change an architecture's layout. */
const variants: [RegExp, string[]][] = [
  [/^(i386|x86_64)$/, [...desktop, "uefi", "elfiamcu", "gnux32", "muslx32"]],
  [/^aarch64/, [...desktop, "gnu_ilp32"]],
  [/^(arm|thumb)/, [...desktop, "netbsd", "netbsd-eabi", "netbsd-eabihf"]],
  [/^powerpc/, ["aix", "darwin", "lv2", "freebsd", "openbsd", "linux", "linux-musl"]],
  [/^mips/, ["windows", "gnuabin32", "muslabin32"]],
  [/^s390x$/, ["zos"]],
  [/^wasm/, ["emscripten"]],
  [/^spirv/, ["amd-amdhsa", "vulkan"]],
];

const table: LayoutTable = new Map();
for (const architecture of architectures) {
  const suffixes = variants.find(([pattern]) => pattern.test(architecture))?.[1] ?? [];
  for (const name of [architecture, ...suffixes.map((suffix) => `${architecture}-${suffix}`)]) {
    const { stdout } = execaSync(llvmTool("opt"), ["-S", `-mtriple=${name}`], { input: "", reject: false });
    const layout = /^target datalayout = "(.*)"$/m.exec(stdout)?.[1];
    const alreadyImplied = layout === defaultDataLayout(parseTriple(normaliseTriple(name)), table);
    if (layout !== undefined && !alreadyImplied) table.set(name.replace("-amd-", "-"), layout);
  }
}
writeFileSync(
  packagePath("compiler/targets/data-layouts.tsv"),
  [...table].map((row) => `${row.join("\t")}\n`).join(""),
);
