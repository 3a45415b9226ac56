/** Each processor's name without `sm_`, and the first version of PTX that has it, times ten. */
// prettier-ignore
export const firstPtxVersions: Readonly<Record<string, number | undefined>> = {
  20: 32, 21: 32, 30: 32, 32: 40, 35: 32, 37: 41, 50: 40, 52: 41, 53: 42, 60: 50, 61: 50, 62: 50,
  70: 60, 72: 61, 75: 63, 80: 70, 86: 71, 87: 74, 88: 90, 89: 78, 90: 78,
  100: 86, 101: 86, 103: 88, 110: 90, 120: 87, 121: 88,
  "90a": 80, "100a": 86, "101a": 86, "103a": 88, "110a": 90, "120a": 87, "121a": 88,
  "100f": 88, "101f": 88, "103f": 88, "110f": 90, "120f": 88, "121f": 88,
};

// prettier-ignore
export const ptxVersions: readonly number[] = [
  32, 40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65, 70, 71, 72, 73, 74, 75, 76, 77, 78,
  80, 81, 82, 83, 84, 85, 86, 87, 88, 90,
];
