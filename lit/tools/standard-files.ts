// Commands also reach their standard streams through `fs`, as descriptors 0 to 2 or as /dev/stdin and its like.
import fs from "node:fs";
import { standardDescriptorOf } from "../../support/tool-files.ts";
import { currentView, type ProcessView } from "./process-view.ts";

type Encoding = BufferEncoding | { encoding?: BufferEncoding | null } | null | undefined;
type Range = { offset?: number; length?: number };
type Callback = (error: null, ...results: unknown[]) => void;
/** Takes the arguments that follow the file. */
type Operation = (view: ProcessView, descriptor: number, ...args: never[]) => unknown;

function encodingOf(option: Encoding): BufferEncoding | undefined {
  return (typeof option === "string" ? option : option?.encoding) ?? undefined;
}

function slice(
  { buffer, byteOffset, byteLength }: ArrayBufferView,
  start?: number | Range | null,
  length?: number,
): Uint8Array {
  const range = typeof start === "object" && start ? start : { offset: start ?? 0, length };
  return new Uint8Array(buffer, byteOffset, byteLength).subarray(range.offset).subarray(0, range.length);
}

function emit(view: ProcessView, descriptor: number, bytes: Uint8Array): number {
  view.outputs[descriptor as 1 | 2].write(bytes);
  return bytes.length;
}

const readFile: Operation = (view, _descriptor, option: Encoding) => {
  const [data, encoding] = [view.input.readAllNow(), encodingOf(option)];
  return encoding ? data.toString(encoding) : data;
};

const read: Operation = (
  view,
  _descriptor,
  target: ArrayBufferView,
  start?: number | Range,
  length?: number,
) => view.input.readNow(slice(target, start, length));

const writeFile: Operation = (view, descriptor, data: string | ArrayBufferView, option: Encoding) => {
  emit(view, descriptor, typeof data === "string" ? Buffer.from(data, encodingOf(option)) : slice(data));
};

const write: Operation = (
  view,
  descriptor,
  data: string | ArrayBufferView,
  start?: number | Range,
  last?: never,
) => emit(view, descriptor, typeof data === "string" ? Buffer.from(data, last) : slice(data, start, last));

function withCallback(operation: Operation): Operation {
  return (view, descriptor, ...args) => {
    const callback = args.pop() as unknown as Callback;
    setImmediate(callback, null, operation(view, descriptor, ...args), args[0]);
  };
}

/** `open` gives the standard descriptor itself, and `close` leaves it open. */
const open: Operation = (_view, descriptor) => descriptor;
const close: Operation = () => undefined;

const operations = { readFile, read, writeFile, appendFile: writeFile, write, open, close };

/** Makes `fs` use the running command's standard streams. */
export function divertStandardFiles(): void {
  function divert(owner: object, name: string, operation: Operation): void {
    const functions = owner as Record<string, (...args: unknown[]) => unknown>;
    const original = functions[name];
    functions[name] = new Proxy(original, {
      apply(_target, receiver, [file, ...args]: unknown[]) {
        const view = currentView.getStore();
        const descriptor = typeof file === "string" ? standardDescriptorOf(file) : file;
        if (view && (descriptor === 0 || descriptor === 1 || descriptor === 2))
          return operation(view, descriptor, ...(args as never[]));
        return original.call(receiver, file, ...args);
      },
    });
  }

  for (const [name, operation] of Object.entries(operations)) {
    divert(fs, `${name}Sync`, operation);
    divert(fs, name, withCallback(operation));
    if (name.endsWith("File")) divert(fs.promises, name, async (...args) => operation(...args));
  }
}
