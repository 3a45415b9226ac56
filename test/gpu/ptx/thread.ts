// Runs one thread. It yields wherever it must meet other threads.
import { computationOf, typesIn, valueAs, type Computation } from "./arithmetic.ts";
import { windows, type Memory } from "./memory.ts";
import type { Program, PtxFunction, Statement, Variable } from "./program.ts";

/** A barrier, or a value that a warp exchanges. The answer to that is every lane's value. */
export type Meeting = { readonly kind: "barrier" } | { readonly kind: "warp"; readonly value: bigint };
export type Run = Generator<Meeting, void, readonly bigint[]>;

export interface Surroundings {
  readonly program: Program;
  readonly global: Memory;
  readonly shared: Memory;
  /** The addresses of variables and functions, and the values of special registers. */
  readonly names: ReadonlyMap<string, bigint>;
}

const registerBits: Readonly<Record<string, number | undefined>> = { "%p": 1, "%rs": 16, "%r": 32 };
/** What a register holds at first. Compilers may read it for lanes that are undefined. */
const unwritten = 0x5a5bn;
const maxSteps = 1_000_000;
const computations = new WeakMap<Statement, Computation>();

export function literal(text: string): bigint | undefined {
  return /^-?\d/.test(text) ? BigInt(text.replace(/^0[fd]/, "0x").replace(/U$/, "")) : undefined;
}

function computationFor(statement: Statement, words = statement.words): Computation {
  if (!computations.has(statement)) computations.set(statement, computationOf(words));
  return computations.get(statement)!;
}

/** One call of a function. Its parameters live in the thread's local memory. */
export class Frame {
  private readonly fn: PtxFunction;
  private readonly around: Surroundings;
  private readonly local: Memory;
  private readonly values = new Map<string, bigint>();
  private readonly declared = new Map<Statement, bigint>();
  private carry = 0n;

  constructor(fn: PtxFunction, around: Surroundings, local: Memory, args: readonly Buffer[]) {
    this.fn = fn;
    this.around = around;
    this.local = local;
    for (const variable of [...fn.locals, ...fn.parameters, ...(fn.result ? [fn.result] : [])])
      this.values.set(
        variable.name,
        BigInt(local.allocate(Math.ceil(variable.size / variable.align) * variable.align, variable.align)),
      );
    fn.parameters.forEach((parameter, index) => args[index].copy(this.bytesOf(parameter)));
  }

  private bytesOf({ name, size }: Pick<Variable, "name" | "size">): Buffer {
    const start = Number(this.get(name));
    return this.local.bytes.subarray(start, start + size);
  }

  private get(name: string): bigint {
    const value =
      this.values.get(name) ??
      this.around.names.get(name) ??
      (/^%(p|rs|r|rd)\d+$/.test(name) ? unwritten : literal(name));
    if (value === undefined) throw new Error(`${name} is not declared`);
    return value;
  }

  private set(name: string, value: bigint): void {
    this.values.set(name, BigInt.asUintN(registerBits[name.replace(/\d+$/, "")] ?? 64, value));
  }

  private locate({ words }: Statement, operand: string, size: number): [Memory, number] {
    const [base, offset = "0"] = operand.slice(1, -1).split("+");
    const address =
      BigInt.asUintN(64, this.get(base) + BigInt(offset)) +
      (words.map((word) => windows[word]).find(Boolean) ?? 0n);
    const memory = [this.around.global, this.around.shared, this.local][Number(address >> 40n)];
    if (!memory) throw new Error(`${address} is in no address space`);
    memory.check(Number(BigInt.asUintN(40, address)), size);
    return [memory, Number(BigInt.asUintN(40, address))];
  }

  private access(statement: Statement): void {
    const { words, operands } = statement;
    const [type] = typesIn(words);
    const size = type.bits / 8;
    const [registers, [place]] = words[0] === "st" ? [operands[1], operands[0]] : operands;
    const [memory, address] = this.locate(statement, place, size * registers.length);
    registers.forEach((register, index) => {
      if (words[0] === "st") memory.write(address + index * size, size, this.get(register));
      else this.set(register, valueAs(type, memory.read(address + index * size, size)));
    });
    if (words[0] !== "atom") return;
    const inputs = operands.slice(2).map(([name]) => this.get(name));
    memory.write(
      address,
      size,
      computationFor(statement, words.slice(-2))([memory.read(address, size), ...inputs]),
    );
  }

  /** `mov` also packs and unpacks. */
  private move({ words, operands: [targets, sources] }: Statement): void {
    const [{ bits }] = typesIn(words);
    const whole = sources.reduceRight(
      (all, name) =>
        (all << BigInt(bits / sources.length)) | BigInt.asUintN(bits / sources.length, this.get(name)),
      0n,
    );
    targets.forEach((name, index) => this.set(name, whole >> BigInt((index * bits) / targets.length)));
  }

  private compute(statement: Statement): void {
    const {
      words,
      operands: [targets, ...sources],
    } = statement;
    const inputs = sources.map(([name]) => this.get(name));
    if (words[0] === "cvta")
      return this.set(targets[0], inputs[0] + (words[1] === "to" ? -windows[words[2]]! : windows[words[1]]!));
    if (words.includes("cc")) {
      const [a, b] = inputs.map((input) => BigInt.asUintN(64, input));
      const carried = words[0].endsWith("c") ? this.carry : 0n;
      const result = words[0].startsWith("add") ? a + b + carried : a - b - carried;
      this.carry = (result >> 64n) & 1n;
      return this.set(targets[0], result);
    }
    const result = computationFor(statement)(inputs);
    targets.forEach((name, index) => this.set(name, result >> BigInt(16 * index)));
  }

  private *call({ operands }: Statement): Run {
    const hasResult = operands[0][0] === "retval0";
    const [[name], args] = operands.slice(Number(hasResult));
    const callee = [...this.around.program.functions.values()].find(
      (fn) => this.get(fn.name) === this.get(name),
    )!;
    const { top } = this.local;
    const frame = new Frame(
      callee,
      this.around,
      this.local,
      args.map((argument, index) => this.bytesOf({ name: argument, size: callee.parameters[index].size })),
    );
    yield* frame.run();
    if (hasResult)
      frame.bytesOf(callee.result!).copy(this.bytesOf({ name: "retval0", size: callee.result!.size }));
    this.local.release(top);
  }

  private *exchange({ words, operands }: Statement): Run {
    const [target, value, mask] = operands.map(([name]) => name);
    const lanes = yield { kind: "warp", value: this.get(value) };
    if (words[2] === "ballot")
      this.set(
        target,
        lanes.reduceRight((all, lane) => (all << 1n) | lane, 0n),
      );
    else if (words[2] === "bfly")
      this.set(target, lanes[Number((this.get("%tid.x") ^ this.get(mask)) & 31n)]);
    else throw new Error("the interpreter does not know this exchange");
  }

  private declare(statement: Statement, { name, size, align }: Variable): void {
    if (!this.declared.has(statement)) this.declared.set(statement, BigInt(this.local.allocate(size, align)));
    this.values.set(name, this.declared.get(statement)!);
  }

  *run(): Run {
    const { body, labels, branchTables, name } = this.fn;
    for (let next = 0, steps = 0; steps < maxSteps; steps++) {
      const statement = body[next++];
      const { guard, words, operands, declares } = statement;
      try {
        if (guard && (guard.startsWith("!") ? this.get(guard.slice(1)) : !this.get(guard))) continue;
        if (declares) this.declare(statement, declares);
        else if (words[0] === "ret") return;
        else if (words[0] === "bra") next = labels.get(operands[0][0])!;
        else if (words[0] === "brx")
          next = labels.get(branchTables.get(operands[1][0])![Number(this.get(operands[0][0]))])!;
        else if (words[0] === "call") yield* this.call(statement);
        else if (words[0] === "bar") yield { kind: "barrier" };
        else if (words[0] === "shfl" || words[0] === "vote") yield* this.exchange(statement);
        else if (words[0] === "ld" || words[0] === "st" || words[0] === "atom") this.access(statement);
        else if (words[0] === "mov") this.move(statement);
        else if (words[0] !== "fence" && words[0] !== "membar") this.compute(statement);
      } catch (error) {
        throw new Error(`${(error as Error).message}, at '${statement.text}' in ${name}`, { cause: error });
      }
    }
    throw new Error(`${name} does not end`);
  }
}
