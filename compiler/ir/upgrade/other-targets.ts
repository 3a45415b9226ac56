// Arm, AArch64, RISC-V and WebAssembly.
import { scalarBits } from "../types.ts";
import { extended } from "./general.ts";
import type { Replacement, UpgradeRule } from "./rule.ts";

const neonRoundings = { a: "round", n: "roundeven", m: "floor", p: "ceil", x: "rint", z: "trunc" };

/** These once worked on whole registers, or took their byte selector as an `i8`. */
const riscvCryptography: Replacement = {
  name: /^(riscv\.(?:aes32[de]sm?i|sm4(?:ks|ed)|sha256s(?:ig|um)[01]|sm3p[01]))/,
  becomes: "$1",
  when: ({ parameters }) =>
    parameters.every(({ kind }) => kind === "integer") && parameters.some((type) => scalarBits(type) !== 32),
  result: ({ context }) => context.i32,
  parameters: (old, { context }) => old.map(() => context.i32),
  rewrite: ({ args, build, call }, callAnew) =>
    build.resize(
      callAnew(args.map((argument) => build.resize(argument, call.context.i32))),
      call.type,
      "",
      "sext",
    ),
};

export const otherTargetRules: readonly UpgradeRule[] = [
  { name: /^(aarch64|arm)\.rbit|^aarch64\.neon\.rbit/, becomes: "bitreverse" },
  {
    name: /^(aarch64|arm)\.thread\.pointer$/,
    becomes: "thread.pointer",
    rewrite: (_, callAnew) => callAnew([]),
  },
  { name: /^aarch64\.neon\.frintn/, becomes: "roundeven" },
  { name: /^aarch64\.neon\.addp\.v\d+f/, becomes: "aarch64.neon.faddp" },
  { name: /^aarch64\.sve\.rev\.nxv/, becomes: "vector.reverse" },
  { name: /^arm\.neon\.vcnt\./, becomes: "ctpop" },
  { name: /^arm\.neon\.vq(add|sub)([su])\./, becomes: "$2$1.sat" },
  ...Object.entries(neonRoundings).map(([letter, becomes]) => ({
    name: new RegExp(`^arm\\.neon\\.vrint${letter}\\.`),
    becomes,
  })),
  extended(/^arm\.neon\.vclz\./, "ctlz", 2, ({ context }) => context.i1),
  riscvCryptography,
  { name: /^(riscv\.(?:sm4(?:ks|ed)|sha256s(?:ig|um)[01]|sm3p[01]))\./, becomes: "$1" },
  { name: /^wasm\.fma\./, becomes: "wasm.relaxed.madd" },
  { name: /^wasm\.fms\./, becomes: "wasm.relaxed.nmadd" },
  { name: /^wasm\.(laneselect|dot\.i8x16\.i7x16\.(?:add\.)?signed)/, becomes: "wasm.relaxed.$1" },
];
