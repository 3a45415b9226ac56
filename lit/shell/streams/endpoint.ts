import type { Output } from "../../../support/tool.ts";
import type { ChildStream } from "../../process/child.ts";
import type { Reader } from "../../process/pipe-io.ts";

/** An in-process command's way of writing. It never blocks. */
export interface Writer extends Output {
  /** Resolves when everything written has been passed on. */
  flush?(): Promise<void>;
}

/** Where a command's standard input comes from. */
export interface Source {
  openReader(): Reader;
  forReadingChild(): ChildStream;
}

/** Where a command's standard output or error goes. */
export interface Sink {
  openWriter(): Writer;
  forWritingChild(): ChildStream | Promise<ChildStream>;
}

export const mebibyte = 1024 * 1024;

/** What a pipe of the system holds. */
export const pipeCapacity = 64 * 1024;

/** The most that is held in memory on its way to or from an in-process command. */
export const backlogLimit = 512 * mebibyte;

export const emptySource: Source = {
  openReader: () => ({ next: () => Promise.resolve(undefined), close() {} }),
  forReadingChild: () => ({ path: "/dev/null", mode: "read" }),
};

export const nullSink: Sink = {
  openWriter: () => ({ write() {} }),
  forWritingChild: () => ({ path: "/dev/null", mode: "write" }),
};
