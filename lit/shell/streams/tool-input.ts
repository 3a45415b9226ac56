import { InconclusiveError, type Input } from "../../../support/tool.ts";
import type { Reader } from "../../process/pipe-io.ts";
import { joinChunks } from "./byte-queue.ts";
import { backlogLimit, mebibyte, type Source } from "./endpoint.ts";

/** A source as an in-process command's standard input. It is opened when it is first read. */
export class ToolInput implements Input {
  private readonly source: Source;
  private readonly record: Buffer[] | undefined;
  private reader: Reader | undefined;
  private isClosed = false;

  /** Whatever is read is also added to `record`. */
  constructor(source: Source, record?: Buffer[]) {
    this.source = source;
    this.record = record;
  }

  async readAll(): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    for (let chunk; (chunk = await this.next());) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > backlogLimit)
        throw new InconclusiveError(`error: standard input is over ${backlogLimit / mebibyte} MiB`);
    }
    return joinChunks(chunks);
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    for (let chunk; (chunk = await this.next());) yield chunk;
  }

  close(): void {
    this.isClosed = true;
    this.reader?.close();
  }

  private async next(): Promise<Buffer | undefined> {
    if (this.isClosed) return undefined;
    const chunk = await (this.reader ??= this.source.openReader()).next();
    if (chunk) this.record?.push(chunk);
    return chunk;
  }
}
