// Names virtual registers after the instructions that define them.

const register = String.raw`(?:dead |undef )*%\d+(?:\.[a-z0-9_]+)?(?::[a-z0-9_]+)?(?:\([<>a-z0-9 ]+\))?`;
/** After any other flag, LLVM 21's script leaves the register's number. */
const flags =
  "frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw exact nofpexcept nomerge disjoint";
const definition = new RegExp(
  `^ *(${register}(?:, ${register})*) = (?:(?:${flags.replaceAll(" ", "|")}) )*([A-Zt]\\w+)`,
);

const abbreviations = new Map([
  ["CONSTANT", "C"],
  ["EXTRACT_VECTOR_ELT", "EVEC"],
  ["FCONSTANT", "C"],
  ["GLOBAL_VALUE", "GV"],
  ["IMPLICIT_DEF", "DEF"],
  ["INSERT_VECTOR_ELT", "IVEC"],
  ["INTRINSIC", "INT"],
  ["INTRINSIC_W_SIDE_EFFECTS", "INT"],
  ["MERGE_VALUES", "MV"],
  ["SHUFFLE_VECTOR", "SHUF"],
  ["UNMERGE_VALUES", "UV"],
]);

function stemOf(opcode: string): string {
  const bare = opcode.replace(/^G_/, "");
  const short = opcode.endsWith("_PSEUDO") ? bare.slice(0, 7) : bare;
  return abbreviations.get(short) ?? short.replace(/\d$/, "$&_");
}

/** Replaces the registers of one function's body with variables. */
export function withRegisterVariables(lines: readonly string[]): string[] {
  const names = new Map<string, string>();
  const counts = new Map<string, number>();
  const newName = (opcode: string): string => {
    const stem = stemOf(opcode);
    const count = counts.get(stem) ?? 0;
    counts.set(stem, count + 1);
    return stem + (count || "");
  };
  return lines.map((line) => {
    const [, defined = "", opcode] = definition.exec(line) ?? [];
    const end = defined ? line.indexOf(defined) + defined.length : 0;
    return line.replace(/%\d+\b/g, (number, offset: number) => {
      if (offset >= end) return names.has(number) ? `[[${names.get(number)}]]` : number;
      if (!names.has(number)) names.set(number, newName(opcode));
      return `[[${names.get(number)}:%[0-9]+]]`;
    });
  });
}
