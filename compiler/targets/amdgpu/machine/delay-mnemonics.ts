// How MIR spells the immediate of S_DELAY_ALU: two dependencies, and how far the second instruction is.

const numbered = (stem: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${stem}_${index + 1}`);

const dependencies = [
  "NONE",
  ...numbered("VALU_DEP", 4),
  ...numbered("TRANS32_DEP", 3),
  "SALU_CYCLE_0",
  ...numbered("SALU_CYCLE", 7),
];
const skips = ["SAME", "NEXT", ...numbered("SKIP", 6)];

export function printDelay(value: number): string {
  const [first, skip, second] = [value & 15, (value >> 4) & 7, (value >> 7) & 15];
  return `.id0_${dependencies[first]}${skip === 0 && second === 0 ? "" : `_skip_${skips[skip]}_id1_${dependencies[second]}`}`;
}

export function parseDelay(mnemonic: string): number | undefined {
  const [, first, skip = "SAME", second = "NONE"] =
    /^\.id0_(\w+?)(?:_skip_(\w+)_id1_(\w+))?$/.exec(mnemonic) ?? [];
  const fields = [dependencies.indexOf(first), skips.indexOf(skip), dependencies.indexOf(second)];
  return fields.includes(-1) ? undefined : fields[0] | (fields[1] << 4) | (fields[2] << 7);
}
