/** C's `%.Nf`, which rounds an exact half to the even digit where `toFixed` rounds it up. */
export function fixed(value: number, digits: number): string {
  if (digits === 0) return value.toFixed(0);
  const exactTie = new RegExp(`^(\\d+\\.\\d{${digits - 1}}[02468])50*$`).exec(value.toFixed(20));
  return exactTie?.[1] ?? value.toFixed(digits);
}

/** An order that does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Compares part by part, so that a folder's tests stay together. */
export function comparePaths(a: string, b: string): number {
  return compareText(a.replaceAll("/", "\0"), b.replaceAll("/", "\0"));
}

/** JSON laid out as Python writes it: indented by two, and ASCII only. Give the keys in sorted order. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replace(
    /[\x7f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The release of lit whose behaviour and formats we follow. */
export const litVersion = [22, 1, 8];
