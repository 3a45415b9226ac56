// A PTX interpreter, for tests only. Blocks run one after another, and their threads in turn between meetings.
import type { Launch } from "../kernels.ts";
import { Memory } from "./memory.ts";
import { parseProgram, type Variable } from "./program.ts";
import { Frame, literal, type Meeting, type Run, type Surroundings } from "./thread.ts";

const warpSize = 32;
/** A launch of few threads gives each more. */
const localSize = (threads: number): number => Math.max(4096, Math.floor(2 ** 17 / threads));

/** An item is a number, or a global's address such as `generic(table)+8`. */
function initialItem(text: string, names: ReadonlyMap<string, bigint>): bigint {
  const [name, offset = "0"] = text.replace(/generic\((.*)\)/, "$1").split("+");
  return literal(text) ?? names.get(name)! + BigInt(offset);
}

function place(variable: Variable, memory: Memory, names: ReadonlyMap<string, bigint>): bigint {
  const { size, align, itemSize, initial, space } = variable;
  const address = memory.allocate(size, align);
  if (space !== "shared") memory.bytes.fill(0, address, address + size);
  initial.forEach((item, index) =>
    memory.write(address + index * itemSize, itemSize, initialItem(item, names)),
  );
  return BigInt(address);
}

function runBlock(threads: readonly Run[]): void {
  const resume = (index: number, lanes: readonly bigint[] = []): Meeting | undefined =>
    threads[index].next(lanes).value ?? undefined;
  const waiting = threads.map((_, index) => resume(index));
  while (waiting.some(Boolean)) {
    const exchanging = waiting.findIndex((meeting) => meeting?.kind === "warp");
    const first = exchanging < 0 ? 0 : exchanging - (exchanging % warpSize);
    const meetings = waiting.slice(first, exchanging < 0 ? undefined : first + warpSize);
    const lanes = meetings.flatMap((meeting) => (meeting?.kind === "warp" ? [meeting.value] : []));
    if (exchanging >= 0 && lanes.length < warpSize)
      throw new Error("only part of a warp reaches an exchange");
    meetings.forEach((meeting, index) => (waiting[first + index] = meeting && resume(first + index, lanes)));
  }
}

/** Runs the function `kernel`, and gives what each of the launch's buffers then holds. */
export function runPtx(source: string, { grid, block, args }: Launch): Buffer[] {
  const program = parseProgram(source);
  const [global, shared] = [new Memory(), new Memory()];
  const names = new Map([...program.functions.keys()].map((name, index) => [name, BigInt(index + 1) << 48n]));
  for (const variable of program.variables)
    names.set(variable.name, place(variable, variable.space === "shared" ? shared : global, names));

  const buffers: Buffer[] = [];
  const parameters = args.map(({ kind, bytes }) => {
    if (kind === "scalar") return bytes;
    const address = global.allocate(bytes.length, 256);
    buffers.push(global.bytes.subarray(address, address + bytes.length).fill(bytes));
    return Buffer.from(BigUint64Array.of(BigInt(address)).buffer);
  });
  for (let group = 0; group < grid; group++) {
    const start = (_: unknown, thread: number): Run => {
      const around: Surroundings = {
        program,
        global,
        shared,
        names: new Map([...names, ["%tid.x", BigInt(thread)], ["%ctaid.x", BigInt(group)]]),
      };
      return new Frame(
        program.functions.get("kernel")!,
        around,
        new Memory(localSize(grid * block)),
        parameters,
      ).run();
    };
    runBlock(Array.from({ length: block }, start));
  }
  return buffers;
}
