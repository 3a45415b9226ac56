// The bytes that FileCheck gives a meaning to.
export const tab = 9;
export const lineFeed = 10;
export const carriageReturn = 13;
export const space = 32;
const underscore = 95;

export function isBlank(code: number): boolean {
  return code === space || code === tab;
}

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

export function isLowerCase(code: number): boolean {
  return code >= 97 && code <= 122;
}

/** A letter, a digit or an underscore. */
export function isNameCharacter(code: number): boolean {
  return isLowerCase(code | 32) || isDigit(code) || code === underscore;
}
