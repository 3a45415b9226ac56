import { closeSync, readSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { isSystemError } from "../../support/system-error.ts";
import { openEnd } from "./pipe.ts";

/** Bytes that arrive over time. One `next` may be pending at a time. */
export interface Reader {
  /** The next chunk, or undefined at the end. */
  next(): Promise<Buffer | undefined>;
  close(): void;
}

const scratch = Buffer.allocUnsafe(64 * 1024);

function copyOfScratch(length: number): Buffer | undefined {
  return length === 0 ? undefined : Buffer.from(scratch.subarray(0, length));
}

/** Reads a pipe without blocking, and never reads ahead of its caller. A file works too. */
export class PipeReader implements Reader {
  private readonly descriptor: number;
  private socket: Socket | undefined;
  private deliver: ((chunk: Buffer | undefined) => void) | undefined;
  private isClosed = false;

  /** Takes over a non-blocking descriptor. A FIFO that `awaitsWriter` is not at its end for having none yet. */
  constructor(descriptor: number, awaitsWriter = false) {
    this.descriptor = descriptor;
    if (awaitsWriter) this.socket = this.watch().pause();
  }

  async next(): Promise<Buffer | undefined> {
    if (this.isClosed) return undefined;
    if (!this.socket) {
      try {
        return copyOfScratch(readSync(this.descriptor, scratch));
      } catch (error) {
        if (!isSystemError(error) || error.code !== "EAGAIN") throw error;
      }
    }
    (this.socket ??= this.watch()).resume();
    return new Promise((resolve) => (this.deliver = resolve));
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    if (this.socket) this.socket.destroy();
    else closeSync(this.descriptor);
    this.deliver?.(undefined);
  }

  private watch(): Socket {
    const callback = (length: number): boolean => {
      this.deliver?.(copyOfScratch(length));
      return false;
    };
    const options = {
      fd: this.descriptor,
      readable: true,
      writable: false,
      onread: { buffer: scratch, callback },
    };
    return new Socket(options as SocketConstructorOpts)
      .on("end", () => this.close())
      .on("error", () => this.close());
  }
}

/** Copies into a pipe until the reader is exhausted or the pipe is broken, then closes both. */
export async function pumpInto(path: string, reader: Reader): Promise<void> {
  let socket: Socket | undefined;
  for (let chunk; (chunk = await reader.next());) {
    socket ??= new Socket({ fd: openEnd(path, "write"), readable: false, writable: true }).on(
      "error",
      () => {},
    );
    if (await new Promise((resolve) => socket?.write(chunk, resolve))) break;
  }
  reader.close();
  socket?.destroy();
}
