// Finds the features in conditions that are one slip from a real one.
import type { Head } from "../../filecheck/lint/heads.ts";
import type { LintedFile, Slip } from "../../filecheck/lint/linted-file.ts";
import { digitsOf } from "../../filecheck/lint/spelling.ts";
import { isOneSlipApart, isTransposition } from "../../support/edit-distance.ts";

const list = (names: string): string[] => names.trim().split(/\s+/);

const systems = list("linux windows darwin freebsd netbsd openbsd solaris aix zos cygwin haiku");
const targets = list(`
  aarch64 amdgpu arc arm avr bpf csky directx hexagon lanai loongarch m68k mips msp430 nvptx powerpc riscv
  sparc spirv systemz ve webassembly x86 xcore xtensa
`);

/** Features that LLVM's suites define on some machines. They are real where they are not available, too. */
const knownFeatures = new Set([
  ...list(`
    true false shell asserts debug native plugins zlib zstd libxml2 default_triple thread_support object-emission
    asan hwasan lsan msan tsan ubsan dfsan rtsan valgrind expensive_checks reverse_iteration non-root-user
    linux windows darwin clang lld lldb gcc gdb llvm-64-bits host-byteorder-little-endian host-byteorder-big-endian
  `),
  ...systems.map((system) => `system-${system}`),
  ...targets.map((target) => `${target}-registered-target`),
]);

const conditionKeywords = new Set(["REQUIRES", "UNSUPPORTED", "XFAIL"]);

export function isKnownFeature(name: string): boolean {
  return knownFeatures.has(name) || name.startsWith("target=");
}

const partsOf = (name: string): string[] => name.toLowerCase().split(/[-_=.]/);
const hyphenated = (name: string): string => name.replaceAll("_", "-");

/** Whether the names differ only in case, in punctuation or in the order of their words. */
function isRespelling(name: string, real: string): boolean {
  const [ours, theirs] = [partsOf(name), partsOf(real)];
  const hasSameDigits = name.match(/\d+/g)?.join() === real.match(/\d+/g)?.join();
  return hasSameDigits && (ours.join("") === theirs.join("") || ours.sort().join() === theirs.sort().join());
}

/** Versions and short words tell real features apart, as in `sm_70`, `sm_80`, `arch-a` and `arch-b`. */
function isTypo(name: string, real: string): boolean {
  if (real.length >= 3 && isTransposition(name, real) && digitsOf(name) === digitsOf(real)) return true;
  if (!isOneSlipApart(name, real) || digitsOf(name) !== digitsOf(real)) return false;
  if (real.endsWith("-registered-target")) return true;
  const parts = partsOf(name);
  const changed = partsOf(real).find((part, index) => part !== parts[index]) ?? "";
  const isReplacement = name.length === real.length;
  return changed.length >= (isReplacement && changed === real ? 5 : 4) && !/\d/.test(changed);
}

function meantBy(name: string, features: readonly string[]): string[] {
  const [, key, triple] = /^(\w+)(=.*)/.exec(name) ?? [];
  if (key !== undefined && isOneSlipApart(key, "target")) return [`target${triple}`];
  if (name.includes("{{")) return [];
  if (knownFeatures.has(`${name}-target`)) return [`${name}-target`];
  for (const real of [features, [...knownFeatures]]) {
    const respelt = real.filter((feature) => isRespelling(name, feature));
    const near =
      respelt.length > 0 ? respelt : real.filter((feature) => isTypo(hyphenated(name), hyphenated(feature)));
    if (near.length > 0) return [...new Set(near)];
  }
  return [];
}

export function findFeatureSlips(
  file: LintedFile,
  heads: readonly Head[],
  features: readonly string[],
): Slip[] {
  const slips: Slip[] = [];
  for (const { word, start } of heads) {
    if (!conditionKeywords.has(word) || file.text[start + word.length] !== ":") continue;
    const offset = start + word.length + 1;
    const condition = file.text.slice(offset, file.lineAround(start).end);
    for (const { 0: name, index } of condition.matchAll(/(?:[-+=.\w]|\{\{.+?\}\})+/g)) {
      if (features.includes(name) || isKnownFeature(name)) continue;
      const meant = meantBy(name, features);
      if (meant.length === 0) continue;
      const message = `there is no feature '${name}'; did you mean ${meant.map((each) => `'${each}'`).join(" or ")}?`;
      const span = { start: offset + index, end: offset + index + name.length };
      slips.push({
        ...span,
        rule: "misspelt-feature",
        message,
        replacement: meant.length === 1 ? meant[0] : undefined,
      });
    }
  }
  return slips;
}
