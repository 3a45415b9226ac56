import type { ByteString } from "../../support/bytes.ts";

/** 256 flags: 1 for each byte in the set. */
export type ByteSet = Uint8Array;

export const newline = 10;

export const anyButNewline: ByteSet = new Uint8Array(256).fill(1).fill(0, newline, newline + 1);

export function lowerCaseByte(byte: number): number {
  return byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
}

/** Only ASCII letters have a case. */
export function lowerCase(text: ByteString): ByteString {
  return /[\xc0-\xde]/.test(text) ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text.toLowerCase();
}
