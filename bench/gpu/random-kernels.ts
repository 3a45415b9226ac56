// Random straight-line kernels over odd and ordinary types, with no undefined behaviour.
import { Random } from "../filecheck/random.ts";

interface Shape {
  readonly bits: number;
  /** 0 for a scalar. */
  readonly lanes: number;
}

const widths = [1, 8, 8, 16, 16, 24, 32, 32, 32, 48, 64, 64, 96, 128];
const laneCounts = [2, 2, 3, 4, 4, 8];
const predicates = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const floatTypes = ["half", "bfloat", "float", "double"];
const slotBytes = 64;
const steps = 24;

/** How many bytes each thread reads, and writes. */
export const threadBytes: number = slotBytes * steps;

const spell = ({ lanes }: Shape, element: string): string => (lanes ? `<${lanes} x ${element}>` : element);
const typeOf = (shape: Shape): string => spell(shape, `i${shape.bits}`);

class KernelWriter {
  readonly lines: string[] = [];
  private readonly values = new Map<string, string[]>();
  private readonly random: Random;

  constructor(random: Random) {
    this.random = random;
  }

  private define(text: string): string {
    return `%v${this.lines.push(`%v${this.lines.length + 1} = ${text}`)}`;
  }

  private constant(shape: Shape, value: bigint | number): string {
    const wrapped = BigInt.asIntN(shape.bits, BigInt(value));
    return shape.lanes ? `splat (i${shape.bits} ${wrapped})` : String(wrapped);
  }

  private anyConstant(shape: Shape): string {
    const power = 1n << BigInt(this.random.below(shape.bits));
    return this.constant(
      shape,
      this.random.pick([0n, 1n, -1n, 255n, power, power - 1n, -power, BigInt(this.random.below(1000))]),
    );
  }

  private slot(base: string, index: number, shape: Shape): string {
    const align = shape.bits % 8 === 0 ? this.random.pick([1, 4, 16, 16]) : 16;
    return `ptr ${this.define(`getelementptr i8, ptr ${base}, i32 ${index * slotBytes + (align % 16)}`)}, align ${align}`;
  }

  /** Memory holds only whole bytes. */
  private value(shape: Shape): string {
    const known = this.values.get(typeOf(shape)) ?? [];
    if (known.length > 0 && this.random.below(4) > 0) return this.random.pick(known.slice(-3));
    if (shape.bits === 1) return this.resized({ ...shape, bits: 8 }, shape);
    return this.define(`load ${typeOf(shape)}, ${this.slot("%in", this.random.below(steps), shape)}`);
  }

  private operand(shape: Shape): string {
    return this.random.below(3) === 0 ? this.anyConstant(shape) : this.value(shape);
  }

  private resized(from: Shape, to: Shape): string {
    const opcode =
      from.bits > to.bits ? "trunc" : from.bits === to.bits ? "bitcast" : this.random.pick(["zext", "sext"]);
    return this.define(`${opcode} ${typeOf(from)} ${this.value(from)} to ${typeOf(to)}`);
  }

  private call(name: string, shape: Shape, args: readonly string[], extra = ""): string {
    return this.define(
      `call ${typeOf(shape)} @llvm.${name}(${args.map((argument) => `${typeOf(shape)} ${argument}`).join(", ")}${extra})`,
    );
  }

  /** Small whole numbers, so that no result is a NaN or out of range. */
  private throughFloats(shape: Shape): string {
    const [bytes, type] = [{ ...shape, bits: 8 }, spell(shape, this.random.pick(floatTypes))];
    const [a, b] = [0, 1].map(() =>
      this.define(
        `${this.random.pick(["sitofp", "uitofp"])} ${typeOf(bytes)} ${this.value(bytes)} to ${type}`,
      ),
    );
    const result = this.random.pick([
      () => this.define(`${this.random.pick(["fadd", "fsub"])} ${type} ${a}, ${b}`),
      () =>
        this.define(
          `call ${type} @llvm.${this.random.pick(["minnum", "maximum", "copysign"])}(${type} ${a}, ${type} ${b})`,
        ),
      () =>
        this.define(
          `select ${spell(shape, "i1")} ${this.define(`fcmp ${this.random.pick(["olt", "uge", "one"])} ${type} ${a}, ${b}`)}, ${type} ${a}, ${type} ${b}`,
        ),
    ])();
    return this.define(`fptosi ${type} ${result} to ${typeOf(shape)}`);
  }

  private rearranged(shape: Shape): string {
    const { random } = this;
    const type = typeOf(shape);
    const total = shape.bits * (shape.lanes || 1);
    if (total % 8 === 0 && total <= 256 && total > 8 && random.below(2) === 0) {
      const bits = random.pick([8, 16, 32].filter((width) => total % width === 0));
      return this.define(
        `bitcast ${typeOf({ bits, lanes: total / bits })} ${this.value({ bits, lanes: total / bits })} to ${type}`,
      );
    }
    if (shape.bits > 64 || shape.bits % 24 === 0) return this.value(shape);
    const source = { ...shape, lanes: random.pick([2, 4]) };
    const vector = (): string => `${typeOf(source)} ${this.value(source)}`;
    if (!shape.lanes)
      return this.define(
        `extractelement ${vector()}, i32 ${this.define(`and i32 ${this.operand({ bits: 32, lanes: 0 })}, ${source.lanes - 1}`)}`,
      );
    if (random.below(2) === 0)
      return this.define(
        `insertelement ${type} ${this.value(shape)}, i${shape.bits} ${this.operand({ ...shape, lanes: 0 })}, i32 ${random.below(shape.lanes)}`,
      );
    const mask = Array.from({ length: shape.lanes }, () => `i32 ${random.below(2 * source.lanes)}`);
    return this.define(`shufflevector ${vector()}, ${vector()}, ${spell(shape, "i32")} <${mask.join(", ")}>`);
  }

  private operation(shape: Shape): string {
    const { random } = this;
    const { bits, lanes } = shape;
    const binary = (opcodes: string, right: string): string =>
      this.define(`${random.pick(opcodes.split(" "))} ${typeOf(shape)} ${this.value(shape)}, ${right}`);
    const masked = (mask: number): string =>
      this.define(`and ${typeOf(shape)} ${this.value(shape)}, ${this.constant(shape, mask)}`);
    const other = { lanes, bits: random.pick(lanes ? [8, 16, 32] : widths) };
    const comparison = (): string =>
      this.define(
        `icmp ${random.pick(predicates)} ${typeOf(other)} ${this.value(other)}, ${this.operand(other)}`,
      );
    const choices: (false | (() => string))[] = [
      () => binary("add sub mul", this.operand(shape)),
      () => binary("and or xor", this.operand(shape)),
      () => binary("shl lshr ashr", this.constant(shape, random.below(bits))),
      () => binary("shl lshr ashr", masked(2 ** Math.floor(Math.log2(bits)) - 1)),
      bits > 1 &&
        (() =>
          binary(
            "udiv sdiv urem srem",
            this.constant(shape, random.pick([2, 3, 7, 8, 10, 14, 100, -4, -7, 641])),
          )),
      bits > 1 &&
        (() =>
          binary(
            "udiv sdiv urem srem",
            this.define(`or ${typeOf(shape)} ${masked(-2)}, ${this.constant(shape, 2)}`),
          )),
      () => this.resized(other, shape),
      () =>
        this.define(
          `select ${spell(shape, "i1")} ${comparison()}, ${typeOf(shape)} ${this.operand(shape)}, ${typeOf(shape)} ${this.operand(shape)}`,
        ),
      bits === 1 && comparison,
      () =>
        this.call(random.pick(["smin", "umax", "uadd.sat", "ssub.sat", "sadd.sat"]), shape, [
          this.value(shape),
          this.operand(shape),
        ]),
      () =>
        this.call(
          random.pick(bits % 16 === 0 ? ["ctpop", "bitreverse", "bswap"] : ["ctpop", "bitreverse"]),
          shape,
          [this.value(shape)],
        ),
      () => this.call(random.pick(["abs", "ctlz", "cttz"]), shape, [this.value(shape)], ", i1 false"),
      () =>
        this.call(random.pick(["fshl", "fshr"]), shape, [
          this.value(shape),
          this.value(shape),
          this.operand(shape),
        ]),
      () => this.rearranged(shape),
      [16, 32, 64].includes(bits) && (() => this.throughFloats(shape)),
    ];
    return random.pick(choices.filter((choice) => choice !== false))();
  }

  /** A few operations on one type, whose last result is stored. Some steps start a new block. */
  step(index: number): void {
    const { random } = this;
    const shape =
      random.below(3) === 0
        ? { bits: random.pick([1, 8, 8, 16, 16, 32]), lanes: random.pick(laneCounts) }
        : { bits: random.pick(widths), lanes: 0 };
    const results = this.values.get(typeOf(shape)) ?? [];
    this.values.set(typeOf(shape), results);
    for (let count = 1 + random.below(4); count > 0; count--) results.push(this.operation(shape));
    const stored = shape.bits === 1 ? { ...shape, bits: 8 } : shape;
    const value = this.define(
      `${shape.bits === 1 ? "sext" : "bitcast"} ${typeOf(shape)} ${results.at(-1)} to ${typeOf(stored)}`,
    );
    this.lines.push(`store ${typeOf(stored)} ${value}, ${this.slot("%out", index, stored)}`);
    if (random.below(4) === 0) this.lines.push(`br label %b${index}\nb${index}:`);
  }
}

export function randomKernel(seed: number): string {
  const writer = new KernelWriter(new Random(seed));
  for (let index = 0; index < steps; index++) writer.step(index);
  const own = (name: string): string =>
    `%${name} = getelementptr [${threadBytes} x i8], ptr %all.${name}, i32 %thread`;
  const body = [
    "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
    own("out"),
    own("in"),
    ...writer.lines,
    "ret void",
  ];
  return `target triple = "nvptx64-nvidia-cuda"\ndefine ptx_kernel void @kernel(ptr %all.out, ptr %all.in) {\n${body.join("\n")}\n}\n`;
}
