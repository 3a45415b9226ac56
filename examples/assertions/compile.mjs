/** Stands for the compiler under test: turns `a + b` into three instructions. */
export function compile(source) {
  const [left, right] = source.split("+").map((name) => name.trim());
  return `load r1, ${left}\nload r2, ${right}\nadd r3, r1, r2\n`;
}
