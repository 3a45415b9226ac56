// Where each target's assembly has the body of a function, and what is scrubbed from it.
import type { Format } from "../format-options.ts";

const re = String.raw;

/** `opening` and `closing` are regular expressions for what stands around the body. The first has a group `name`. */
export interface Dialect {
  readonly triples: RegExp;
  readonly opening: string;
  readonly closing: string;
  /** What follows the name in the label's check. By default, a colon. */
  readonly afterName?: string;
  /** `isShared` allows more, so that two targets can have the same checks. */
  scrub?(this: void, body: string, format: Format, isShared: boolean): string;
}

/** `name:`, then a comment that gives the name in the IR. */
const label = (comment: string, quote = '"?'): string =>
  re`^_?(?<name>[^:\n]+):[ \t]*${comment}[ \t]*@${quote}\k<name>${quote}\n`;
const armLabel = (start: string): string => re`^${start}(?<name>[\w$.]+):[ \t]*(?:@+[ \t]*@"?\k<name>"?)?\n`;
const localAlias = re`(?:\s*\.?L\k<name>\$local:\n)?(?:\s*\.type\s+\.?L\k<name>\$local,@function\n)?`;
const beginLabel = re`(?:\s*\.?Lfunc_begin[^:\n]*:\n)?`;
const startProcedure = re`(?:[ \t]+\.cfi_startproc\n)?`;
const atBlockComment = re`(?=^##?[ \t]+[^:]+:)`;
const upToFirstBlock = re`${localAlias}${beginLabel}[^:]*?${atBlockComment}`;
const endLabel = re`(?:\.L|\$)func_end\d+:`;
const endComment = (comment: string): string => re`^[ \t]*${comment}[ \t]-- End function`;

function scrubX86(body: string, format: Format, isShared: boolean): string {
  const hidesShuffle = (comment: string): boolean =>
    !(format.no_x86_scrub_mem_shuffle && / = .*mem/.test(comment));
  let text = body
    .replace(
      /^(\s*\w+) [^#\n]+#+ ((?:[xyz]mm\d+|mem)(?: \{%k\d+\}(?: \{z\})?)? = .*)$/gm,
      (line, opcode: string, comment: string) =>
        hidesShuffle(comment) ? `${opcode} {{.*#+}} ${comment}` : line,
    )
    .replace(/-?\d+\(%([er])[sb]p\)(?=.*(?:Spill|Reload)$)/gm, "{{[-0-9]+}}(%$1{{[sb]}}p)");
  if (!format.no_x86_scrub_sp) text = text.replace(/(?<!\d)\d+(?=\(%[er]sp\))/g, "{{[0-9]+}}");
  if (format.x86_scrub_rip) text = text.replace(/(?<![.\w])[.\w]+(?=\(%rip\))/g, "{{.*}}");
  text = text.replace(/\.?LCPI\d+_\d+/g, re`{{\.?LCPI[0-9]+_[0-9]+}}`);
  return isShared ? text.replace(/ret[lq]/g, "ret{{[l|q]}}") : text;
}

function scrubPowerPc(body: string): string {
  return body.replace(/# (?:=>This Inner Loop Header|in Loop):.*/g, "#").replace(/(?<=\S) *#$/gm, "");
}

/** The first row whose `triples` match is the target's. */
const dialects: readonly Dialect[] = [
  {
    triples: /^(x86|i[3-9]86)/,
    opening:
      re`^_?(?<name>[^:\n]+):[ \t]*#+[ \t]*(?:@"?\k<name>"?|-- Begin function \k<name>)\n${beginLabel}${localAlias}` +
      re`(?:[ \t]*\.(?:cfi_startproc|cfi_personality|cfi_lsda|seh_proc|seh_handler)\b.*\n)*${atBlockComment}`,
    closing: re`\n\s*(?:[^:\n]+:\s*\n\s*\.size|\.cfi_endproc|\.globl|\.comm|\.(?:sub)?section|#+ -- End function)`,
    scrub: scrubX86,
  },
  {
    triples: /^(arm64_32|arm64e(?!c)|(aarch64|arm64)-apple-(darwin|ios|macos))/,
    opening: re`^_(?<name>[^:\n]+):[ \t]*; @"?\k<name>"?\n(?:[ \t]*\.cfi_startproc\n\s*)?`,
    closing: re`(?:[ \t]*\.cfi_endproc\n\s*)?${endComment(";")}`,
  },
  {
    triples: /^(aarch64|arm64)/,
    opening: re`^(?<name>_*[a-zA-Z"][^:\n]*):[ \t]*(?://[ \t]*@"?\k<name>"?)?(?: Function| Tail Call)?\n${startProcedure}`,
    closing: re`\n\s*(?:${endLabel}|// -- End function)`,
  },
  {
    triples: /^thumb(v5)?-macho/,
    opening: re`${armLabel("_")}(?:[ \t]*\.cfi_startproc\n[ \t]*)?`,
    closing: re`\n[ \t]*\.cfi_endproc\n`,
  },
  { triples: /^thumbv7s-apple-darwin/, opening: armLabel("_"), closing: re`\n[ \t]*\.data_region\n` },
  {
    triples: /^(arm|thumb)v7k?-apple-(ios|darwin|watchos)/,
    opening: armLabel("_"),
    closing: endComment("@"),
  },
  {
    triples: /^(arm|thumb)/,
    opening: re`${armLabel("")}${localAlias}\s+\.fnstart\n`,
    closing: `^${endLabel}`,
  },
  {
    triples: /^(amdgcn|r600)/,
    opening:
      re`\.type\s+(?:_|\.L)?(?<name>[^,\n]+),@function\n(?:\s*\.amdgpu_hsa_kernel \k<name>\n)?` +
      re`(?:_|\.L)?\k<name>:(?:[ \t]*;+[ \t]*@"?\k<name>"?)?\n`,
    closing: re`\n\s*(?:${endLabel}|\.section)`,
  },
  { triples: /^(avr|msp430)/, opening: label(";+"), closing: re`\n${endLabel}` },
  { triples: /^bpf/, opening: label("#+") + startProcedure, closing: re`\s*${endLabel}` },
  { triples: /^(csky|ve)/, opening: label("#+", "") + upToFirstBlock, closing: re`\s*${endLabel}` },
  { triples: /^(loongarch|riscv)/, opening: label("#+") + upToFirstBlock, closing: re`\s*${endLabel}` },
  { triples: /^hexagon/, opening: label("//"), closing: re`\n${endLabel}` },
  { triples: /^lanai/, opening: label("!+") + startProcedure, closing: re`\s*${endLabel}` },
  { triples: /^m68k/, opening: label(";") + localAlias, closing: re`\s*${endLabel}` },
  {
    triples: /^mips/,
    opening: re`${label("#+")}[^:]*?(?:\s*\.?Ltmp[^:\n]*:\n[^:]*?)?(?:^[ \t]+\.(?:frame|f?mask|set).*\n)+`,
    closing: re`\n(?:[ \t]+\.set.*\n)*[ \t]+\.end[^]*?\n${endLabel}`,
  },
  {
    triples: /^nvptx/,
    opening: re`^(?:\.(?:func|visible|weak|entry|noreturn|extern)\s+)+(?:\([^)]*\)\s*)?(?<name>[^(\n]+)\([^)]*\)(?:\s*//.*)?\n`,
    closing: re`\n\s*// -- End function`,
    afterName: "(",
  },
  {
    triples: /^(ppc32|ppc64|powerpc)/,
    opening: re`#[ \t-]*Begin function (?<name>[^.:\n]+)\n[^]*?^[_.]?\k<name>:(?:[ \t]*#+[ \t]*@"?\k<name>"?)?\n(?:[^#\n]*\n)*`,
    closing: re`\n(?:[ \t]*\.(?:long|quad|v?byte)[ \t].+\n)*(?:\.Lfunc_end|L\.\.\k<name>)\d+:\n`,
    scrub: scrubPowerPc,
  },
  { triples: /^s390x/, opening: label("#+") + startProcedure, closing: re`\n${endLabel}` },
  { triples: /^sparc/, opening: label("!+"), closing: re`\s*${endLabel}` },
  {
    triples: /^spirv/,
    opening: re`OpName (?<id>%\d+) "(?<name>[^"]+)"[^]*(?=\k<id> = OpFunction )`,
    closing: "(?<=OpFunctionEnd)",
    afterName: '"',
  },
  { triples: /^wasm/, opening: label("#+"), closing: re`\n\s*(?:${endLabel}|end_function)` },
  { triples: /^xtensa/, opening: label("#", ""), closing: re`\n${endLabel}` },
];

/** What `-debug-only=isel` prints, whatever the target. */
export const selectionDags: Dialect = {
  triples: /^/,
  opening: re`Selected selection DAG: %bb\.0 '(?<name>[^:\n]*):[^']*'*\n`,
  closing: re`\nTotal amount of phi nodes to update: \d+`,
};

export function dialectOf(triple: string): Dialect | undefined {
  return dialects.find(({ triples }) => triples.test(triple));
}
