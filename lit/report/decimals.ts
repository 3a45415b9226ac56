/** C's `%.Nf`, which rounds an exact half to the even digit where `toFixed` rounds it up. */
export function fixed(value: number, digits: number): string {
  const exact = value.toFixed(20);
  const end = exact.indexOf(".") + 1 + digits;
  const isTieAfterEvenDigit = digits > 0 && /^[02468]50*$/.test(exact.slice(end - 1));
  return isTieAfterEvenDigit ? exact.slice(0, end) : value.toFixed(digits);
}
